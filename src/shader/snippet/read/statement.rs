//! Reads statements and declarations.

use super::cursor::Cursor;
use super::*;
use crate::shader::snippet::error::SnippetError;
use crate::shader::snippet::habits;
use crate::tree::Ty;

impl Cursor {
    /// Its statements, among which functions may be defined.
    pub(super) fn snippet(&mut self) -> Outcome<Vec<Statement>> {
        let mut statements = Vec::new();
        while !self.is_done() {
            if self.sees_definition() {
                let header = self.header()?;
                if !self.skip(";") {
                    statements
                        .push(Statement { at: header.name.at.clone(), action: Action::Define(header, self.block()?) });
                }
            } else if self.sees("case") || self.sees("default") {
                return Err(self.unexpected("a statement"));
            } else if !self.skip(";") {
                statements.push(self.statement()?);
            }
        }
        Ok(statements)
    }

    /// Tells `Ray make(…) {` and `float f(…)` from a product without its sign, such as `PI sin(p)`.
    fn sees_definition(&self) -> bool {
        let has_block =
            || (0..).find(|ahead| self.ahead(*ahead).text == ")").is_some_and(|end| self.ahead(end + 1).text == "{");
        let is_foreign = self.sees("fn") || self.sees("function");
        self.sees_function() && !is_foreign && (Ty::named(&self.ahead(0).text).is_some() || has_block())
    }

    /// Up to the end of the block or of the case.
    fn run(&mut self) -> Outcome<Vec<Statement>> {
        let mut statements = Vec::new();
        while !self.is_done() && !["}", "case", "default"].iter().any(|end| self.sees(end)) {
            if !self.skip(";") {
                statements.push(self.statement()?);
            }
        }
        Ok(statements)
    }

    pub(super) fn block(&mut self) -> Outcome<Vec<Statement>> {
        self.expect("{")?;
        let statements = self.run()?;
        self.expect("}")?;
        Ok(statements)
    }

    fn statement(&mut self) -> Outcome<Statement> {
        let start = self.here();
        self.refuse_foreign_opening()?;
        let action = self.nested(Self::action)?;
        Ok(Statement { action, at: self.since(&start) })
    }

    fn action(&mut self) -> Outcome<Action> {
        let action = if self.sees("{") {
            return Ok(Action::Block(self.block()?));
        } else if self.skip("if") {
            let (condition, yes) = (self.condition()?, Box::new(self.statement()?));
            let no = self.skip("else").then(|| self.statement()).transpose()?;
            return Ok(Action::If(condition, yes, no.map(Box::new)));
        } else if self.sees("for") || self.sees("while") || self.sees("do") {
            return Ok(Action::Loop(Box::new(self.repetition()?)));
        } else if self.skip("switch") {
            return Ok(Action::Switch(self.condition()?, self.cases()?));
        } else if self.skip("return") {
            Action::Return((!self.sees(";") && !self.is_done()).then(|| self.sequence()).transpose()?)
        } else if self.skip("break") {
            Action::Break
        } else if self.skip("continue") {
            Action::Continue
        } else {
            return self.simple();
        };
        self.end_statement()?;
        Ok(action)
    }

    fn simple(&mut self) -> Outcome<Action> {
        if self.sees("precision") && Ty::named(&self.ahead(1).text).is_some() {
            (0..2).for_each(|_| drop(self.take()));
        } else if self.sees_definition() {
            let name = self.header()?.name;
            if !self.sees(";") {
                return Err(SnippetError::new(&name.at, "a function cannot be defined here")
                    .hint("put it at the top level of the snippet, or of a file that `glsl(\"file\");` names"));
            }
        } else if self.sees_declaration() {
            return Ok(Action::Declare(self.declaration()?));
        }
        let action = if self.sees(";") { Action::Block(Vec::new()) } else { Action::Evaluate(self.sequence()?) };
        self.end_statement()?;
        Ok(action)
    }

    fn sees_declaration(&self) -> bool {
        let has_two_names = self.sees_name(0) && self.sees_name(self.after_extent().unwrap_or(1));
        self.sees("const") || self.sees("struct") || has_two_names && self.declares()
    }

    /// Tells `Ray r;` and `float x` from a product without its sign, such as `PI p`.
    fn declares(&self) -> bool {
        let after_name = self.ahead(self.after_extent().unwrap_or(1) + 1);
        Ty::named(&self.ahead(0).text).is_some() || ["=", ";", ",", "["].contains(&after_name.text.as_str())
    }

    fn end_statement(&mut self) -> Outcome<()> {
        if self.is_done() { Ok(()) } else { self.expect(";") }
    }

    fn condition(&mut self) -> Outcome<Expression> {
        self.open_header()?;
        let condition = self.sequence()?;
        self.expect(")")?;
        Ok(condition)
    }

    fn open_header(&mut self) -> Outcome<()> {
        let hint = "GLSL needs the brackets: `if (p < 0.5) { … }`, `for (int i = 0; i < 5; i++) { … }`";
        self.expect("(").map_err(|error| error.hint(hint))
    }

    fn repetition(&mut self) -> Outcome<Loop> {
        let word = self.take().text;
        if word == "do" {
            let body = self.statement()?;
            self.expect("while")?;
            let condition = Some(self.condition()?);
            self.end_statement()?;
            return Ok(Loop { start: None, declared: None, condition, step: None, body, tests_last: true });
        }
        let (mut start, mut step) = (None, None);
        self.open_header()?;
        if word == "for" {
            self.refuse_foreign_opening()?;
            let first = self.here();
            start = Some(Statement { action: self.simple()?, at: self.since(&first) });
        }
        let declared = self.sees_declaration().then(|| self.declarators()).transpose()?;
        let has_condition = declared.is_none() && (word == "while" || !self.sees(";"));
        let condition = has_condition.then(|| self.sequence()).transpose()?;
        if word == "for" {
            self.expect(";")?;
            step = (!self.sees(")")).then(|| self.sequence()).transpose()?;
        }
        self.expect(")")?;
        Ok(Loop { start, declared, condition, step, body: self.statement()?, tests_last: false })
    }

    fn cases(&mut self) -> Outcome<Vec<Case>> {
        self.expect("{")?;
        let mut cases = Vec::new();
        while !self.skip("}") {
            let start = self.here();
            let label = (!self.skip("default")).then(|| self.expect("case").and_then(|()| self.expression()));
            let (label, at) = (label.transpose()?, self.since(&start));
            self.expect(":")?;
            cases.push(Case { label, at, body: self.run()? });
        }
        Ok(cases)
    }

    pub(super) fn declaration(&mut self) -> Outcome<Declaration> {
        let declaration = self.declarators()?;
        self.end_statement()?;
        Ok(declaration)
    }

    fn declarators(&mut self) -> Outcome<Declaration> {
        let constant = self.skip("const");
        let (ty, fields) = if self.sees("struct") {
            let word = self.take();
            let name = if self.sees("{") { word } else { self.name()? };
            let fields = self.nested(Self::fields)?;
            (TypeName { name, extent: self.extent()? }, Some(fields))
        } else {
            (self.type_name()?, None)
        };
        let mut names = Vec::new();
        let is_type_alone = fields.is_some() && !self.sees_name(0);
        while !is_type_alone && (names.is_empty() || self.skip(",")) {
            let (name, extent) = (self.name()?, self.extent()?);
            let value = self.skip("=").then(|| self.expression()).transpose()?;
            names.push(Declarator { name, extent, value });
        }
        Ok(Declaration { constant, fields, ty, names })
    }

    fn fields(&mut self) -> Outcome<Vec<Declaration>> {
        self.expect("{")?;
        let mut fields = vec![self.declaration()?];
        while !self.skip("}") {
            fields.push(self.declaration()?);
        }
        Ok(fields)
    }

    pub(super) fn type_name(&mut self) -> Outcome<TypeName> {
        if !self.sees_name(0) {
            return Err(self.unexpected("a type"));
        }
        Ok(TypeName { name: self.take(), extent: self.extent()? })
    }

    pub(super) fn extent(&mut self) -> Outcome<Extent> {
        if !self.skip("[") {
            return Ok(Extent::Single);
        }
        let extent = if self.sees("]") { Extent::Open } else { Extent::Count(Box::new(self.expression()?)) };
        self.expect("]")?;
        Ok(extent)
    }

    pub(super) fn refuse_foreign_opening(&self) -> Outcome<()> {
        let Token { text, at, .. } = self.ahead(0);
        let (message, hint) = match text.as_str() {
            "let" | "var" if self.sees_name(1) => {
                (format!("snippets are GLSL, which has no `{text}`"), habits::DECLARE)
            }
            "fn" | "function" if self.sees_name(1) => {
                (format!("GLSL has no `{text}`"), "write `float name(float x) { return …; }`")
            }
            "discard" => ("`discard` cannot be used here".into(), "return a colour with alpha 0, such as `vec4(0)`"),
            _ => return Ok(()),
        };
        Err(SnippetError::new(at, message).hint(hint))
    }
}
