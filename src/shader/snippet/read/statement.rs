//! Reads statements, and the definitions that make up a file.

use super::cursor::Cursor;
use super::*;
use crate::shader::snippet::error::SnippetError;
use crate::shader::snippet::habits;

impl Cursor {
    /// Up to the end of the text, of the block or of the case.
    pub(super) fn statements(&mut self) -> Outcome<Vec<Statement>> {
        let statements = self.run()?;
        if self.is_done() { Ok(statements) } else { Err(self.unexpected("a statement")) }
    }

    pub(super) fn definitions(&mut self) -> Outcome<Vec<Definition>> {
        let mut definitions = Vec::new();
        while !self.is_done() {
            self.refuse_foreign_opening()?;
            if self.skip("precision") {
                self.name()?;
            } else if self.skip("struct") {
                definitions.push(self.structure()?);
            } else if ["uniform", "varying", "attribute", "layout", "in", "out"].iter().any(|word| self.sees(word)) {
                let Token { text, at, .. } = self.take();
                return Err(SnippetError::new(&at, format!("a file of functions cannot declare `{text}` variables"))
                    .hint("remove it, and pass the value from the snippet as an argument"));
            } else if self.ahead(self.after_extent().unwrap_or(1) + 1).text == "(" {
                definitions.extend(self.function()?.map(Definition::Function));
            } else if !self.skip(";") {
                definitions.push(Definition::Globals(self.declaration()?));
            }
        }
        Ok(definitions)
    }

    fn structure(&mut self) -> Outcome<Definition> {
        let name = self.name()?;
        self.expect("{")?;
        let mut fields = vec![self.declaration()?];
        while !self.skip("}") {
            fields.push(self.declaration()?);
        }
        self.expect(";")?;
        Ok(Definition::Struct(name, fields))
    }

    /// `None` for a prototype: any function of a file may call any other.
    fn function(&mut self) -> Outcome<Option<Function>> {
        let (result, name) = (self.type_name()?, self.name()?);
        self.expect("(")?;
        let end = (0..).find(|ahead| self.ahead(*ahead).text == ")").unwrap_or(0);
        if self.ahead(end + 1).text == ";" {
            (0..=end).for_each(|_| drop(self.take()));
            return Ok(None);
        }
        self.skip("void");
        let mut parameters = Vec::new();
        while !self.sees(")") && (parameters.is_empty() || self.skip(",")) {
            let constant = self.skip("const");
            let passing = if self.skip("out") || self.skip("inout") { Passing::Out } else { Passing::In };
            self.skip("in");
            let ty = self.type_name()?;
            let names = vec![Declarator { name: self.name()?, extent: self.extent()?, value: None }];
            parameters.push((passing, Declaration { constant, ty, names }));
        }
        self.expect(")")?;
        Ok(Some(Function { result, name, parameters, body: self.block()? }))
    }

    fn run(&mut self) -> Outcome<Vec<Statement>> {
        let mut statements = Vec::new();
        while !self.is_done() && !["}", "case", "default"].iter().any(|end| self.sees(end)) {
            if !self.skip(";") {
                statements.push(self.statement()?);
            }
        }
        Ok(statements)
    }

    fn block(&mut self) -> Outcome<Vec<Statement>> {
        self.expect("{")?;
        let statements = self.run()?;
        self.expect("}")?;
        Ok(statements)
    }

    fn statement(&mut self) -> Outcome<Statement> {
        let start = self.ahead(0).at.start;
        self.refuse_foreign_opening()?;
        let action = self.nested(Self::action)?;
        Ok(Statement { action, at: self.since(start) })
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
            Action::Return((!self.sees(";") && !self.is_done()).then(|| self.expression()).transpose()?)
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
        if self.sees("const")
            || self.sees_name(0) && self.sees_name(self.after_extent().unwrap_or(1)) && self.declares()
        {
            return Ok(Action::Declare(self.declaration()?));
        }
        let mut expressions = Vec::new();
        if !self.sees(";") {
            expressions.push(self.expression()?);
        }
        // Only assignments are joined by commas; `0,5` and `0, 1, 0` are slips.
        while self.sees(",") && self.sees_name(1) && matches!(expressions[0].form, Form::Assign(..) | Form::Postfix(..))
        {
            self.take();
            expressions.push(self.expression()?);
        }
        self.end_statement()?;
        Ok(Action::Evaluate(expressions))
    }

    /// Tells `Ray r;` and `float x` from a product without its sign, such as `PI p`.
    fn declares(&self) -> bool {
        let after_name = self.ahead(self.after_extent().unwrap_or(1) + 1);
        super::super::ty::Ty::named(&self.ahead(0).text).is_some()
            || ["=", ";", ",", "["].contains(&after_name.text.as_str())
    }

    fn end_statement(&mut self) -> Outcome<()> {
        if self.is_done() { Ok(()) } else { self.expect(";") }
    }

    fn condition(&mut self) -> Outcome<Expression> {
        self.open_header()?;
        let condition = self.expression()?;
        self.expect(")")?;
        Ok(condition)
    }

    fn open_header(&mut self) -> Outcome<()> {
        let hint = "GLSL needs the brackets: `if (p < 0.5) { … }`, `for (int i = 0; i < 5; i++) { … }`";
        self.expect("(").map_err(|error| error.hint(hint))
    }

    fn repetition(&mut self) -> Outcome<Loop> {
        let (mut start, mut steps) = (None, Vec::new());
        let word = self.take().text;
        let (condition, body) = match word.as_str() {
            "while" => (Some(self.condition()?), self.statement()?),
            "do" => {
                let body = self.statement()?;
                self.expect("while")?;
                let condition = self.condition()?;
                self.end_statement()?;
                (Some(condition), body)
            }
            _ => {
                self.open_header()?;
                self.refuse_foreign_opening()?;
                let first = self.ahead(0).at.start;
                start = Some(Statement { action: self.simple()?, at: self.since(first) });
                let condition = (!self.sees(";")).then(|| self.expression()).transpose()?;
                self.expect(";")?;
                steps = self.list(")")?;
                (condition, self.statement()?)
            }
        };
        Ok(Loop { start, condition, steps, body, tests_last: word == "do" })
    }

    fn cases(&mut self) -> Outcome<Vec<Case>> {
        self.expect("{")?;
        let mut cases = Vec::new();
        while !self.skip("}") {
            let start = self.ahead(0).at.start;
            let label = (!self.skip("default")).then(|| self.expect("case").and_then(|()| self.expression()));
            let (label, at) = (label.transpose()?, self.since(start));
            self.expect(":")?;
            cases.push(Case { label, at, body: self.run()? });
        }
        Ok(cases)
    }

    fn declaration(&mut self) -> Outcome<Declaration> {
        let (constant, ty) = (self.skip("const"), self.type_name()?);
        let mut names = Vec::new();
        while names.is_empty() || self.skip(",") {
            let (name, extent) = (self.name()?, self.extent()?);
            if self.sees("(") {
                return Err(SnippetError::new(&name.at, "a function cannot be defined here")
                    .hint("put it at the top level of a file, and name that in the script with `glsl(\"file\");`"));
            }
            let value = self.skip("=").then(|| self.expression()).transpose()?;
            names.push(Declarator { name, extent, value });
        }
        self.end_statement()?;
        Ok(Declaration { constant, ty, names })
    }

    pub(super) fn type_name(&mut self) -> Outcome<TypeName> {
        if !self.sees_name(0) {
            return Err(self.unexpected("a type"));
        }
        Ok(TypeName { name: self.take(), extent: self.extent()? })
    }

    fn extent(&mut self) -> Outcome<Extent> {
        if !self.skip("[") {
            return Ok(Extent::Single);
        }
        let extent = if self.sees("]") { Extent::Open } else { Extent::Count(Box::new(self.expression()?)) };
        self.expect("]")?;
        Ok(extent)
    }

    fn refuse_foreign_opening(&self) -> Outcome<()> {
        let Token { text, at, .. } = self.ahead(0);
        let (message, hint) = match text.as_str() {
            "let" | "var" if self.sees_name(1) => {
                (format!("snippets are GLSL, which has no `{text}`"), habits::DECLARE)
            }
            "fn" | "function" if self.sees_name(1) => (
                format!("GLSL has no `{text}`"),
                "write `float name(float x) { return …; }`, in a file named by `glsl(\"file\");`",
            ),
            "discard" => ("`discard` cannot be used here".into(), "return a colour with alpha 0, such as `vec4(0)`"),
            _ => return Ok(()),
        };
        Err(SnippetError::new(at, message).hint(hint))
    }
}
