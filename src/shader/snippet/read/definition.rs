//! Cuts a file into its definitions, and reads all of them but the bodies of functions.

use super::cursor::{Cursor, match_brackets};
use super::*;
use crate::tree::Passing;

/// The words before an input or an output of a shader.
const STAGE_WORDS: [&str; 10] =
    ["in", "out", "varying", "attribute", "flat", "smooth", "centroid", "noperspective", "invariant", "buffer"];

pub fn definitions(tokens: &[Token]) -> Outcome<Vec<Definition>> {
    match_brackets(tokens)?;
    let mut definitions = Vec::new();
    let (mut start, mut block, mut depth) = (0, 0, 0);
    for (index, token) in tokens.iter().enumerate() {
        if token.text == "{" && depth == 0 {
            block = index;
        }
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        let is_function =
            || tokens[start..block].iter().any(|token| token.text == ")") && !is_interface(&tokens[start]);
        if depth == 0 && token.text == "}" && is_function() {
            let mut cursor = Cursor::new(tokens[start..block].to_vec())?;
            cursor.refuse_foreign_opening()?;
            definitions.push(Definition::Function(cursor.whole_header()?, tokens[block..=index].to_vec()));
        } else if depth == 0 && token.text == ";" || index + 1 == tokens.len() {
            definitions.extend(Cursor::new(tokens[start..=index].to_vec())?.globals()?);
        } else {
            continue;
        }
        start = index + 1;
    }
    Ok(definitions)
}

fn is_interface(first: &Token) -> bool {
    ["layout", "uniform"].contains(&first.text.as_str())
}

impl Cursor {
    /// Nothing for a prototype, since any function may call any other, nor for what only sets a shader up.
    fn globals(&mut self) -> Outcome<Option<Definition>> {
        self.refuse_foreign_opening()?;
        let mut storage = Storage::Plain;
        loop {
            if self.sees("layout") && self.ahead(1).text == "(" {
                while !self.is_done() && self.take().text != ")" {}
            } else if self.skip("uniform") {
                storage = Storage::Uniform;
            } else if STAGE_WORDS.iter().any(|word| self.skip(word)) {
                storage = Storage::Stage;
            } else {
                break;
            }
        }
        let is_block =
            storage != Storage::Plain && !self.sees("struct") && ["{", ";"].contains(&self.ahead(1).text.as_str());
        if is_block || self.sees(";") || self.sees("precision") {
            return Ok(None);
        }
        if self.sees_function() {
            self.header()?;
            return self.expect(";").map(|()| None);
        }
        Ok(Some(Definition::Globals(storage, self.declaration()?)))
    }

    pub(super) fn sees_function(&self) -> bool {
        let name = self.after_extent().unwrap_or(1);
        self.sees_name(0) && self.sees_name(name) && self.ahead(name + 1).text == "("
    }

    /// If that is not all, a declaration before it has lost its `;`.
    fn whole_header(&mut self) -> Outcome<Header> {
        if !self.sees_function() {
            self.globals()?;
        }
        let header = self.header()?;
        if self.is_done() { Ok(header) } else { Err(self.unexpected("`;`")) }
    }

    pub(super) fn header(&mut self) -> Outcome<Header> {
        let (result, name) = (self.type_name()?, self.name()?);
        self.expect("(")?;
        self.skip("void");
        let mut parameters = Vec::new();
        while !self.sees(")") && (parameters.is_empty() || self.skip(",")) {
            let (mut constant, mut passing) = (false, Passing::In);
            while ["const", "in", "out", "inout"].iter().any(|word| self.sees(word)) {
                match self.take().text.as_str() {
                    "const" => constant = true,
                    "in" => {}
                    _ => passing = Passing::Out,
                }
            }
            let ty = self.type_name()?;
            let nameless = || Token::new(Kind::Name, parameters.len().to_string(), ty.name.at.clone());
            let name = if self.sees_name(0) { self.take() } else { nameless() };
            let names = vec![Declarator { name, extent: self.extent()?, value: None }];
            parameters.push((passing, Declaration { constant, fields: None, ty, names }));
        }
        self.expect(")")?;
        Ok(Header { result, name, parameters })
    }
}
