//! Numbers, vectors, colours and ranges of them, as text.

use glam::{DVec4, Vec4};

use super::{Excerpt, Reader, quoted};
use crate::diagnostic::{Diagnostic, pasted_character};
use crate::effect::{Prop, Shape};

impl Reader<'_> {
    /// Two ends, which are the same unless the text has a `..`.
    pub fn range(&mut self, text: Excerpt) -> Result<[DVec4; 2], Diagnostic> {
        let Some((first, mut second)) = text.split_once("..") else {
            return Ok([self.components(text)?; 2]);
        };
        if let Some(at) = second.text.find("..") {
            self.left_over(second.from(at), "a range has two ends")?;
            second = second.part(0..at).trim();
        }
        let ends = [self.components(first)?, self.components(second)?];
        if self.lenient && self.wanted.prop == Some(Prop::LifeTime) && ends[0].x > ends[1].x {
            let hint = format!("it is read as `{}..{}`", ends[1].x, ends[0].x);
            self.slip(Diagnostic::error("this range has its longer life first").hint(hint), text)?;
        }
        Ok(ends)
    }

    /// One value, where no range or keys may stand.
    pub fn single(&mut self, text: Excerpt) -> Result<DVec4, Diagnostic> {
        let mut text = self.before_comma(text)?;
        if let Some(at) = text.text.find("..") {
            self.left_over(text.from(at), &format!("`{}` takes one value, not a range", self.wanted.name))?;
            text = text.part(0..at).trim();
        }
        self.components(text)
    }

    pub(super) fn before_comma<'a>(&mut self, text: Excerpt<'a>) -> Result<Excerpt<'a>, Diagnostic> {
        let parts = text.split(b',', "(");
        if let Some(at) = text.text[parts[0].text.len()..].find(',') {
            let hint = match self.wanted.shape() {
                Shape::Number => "it does not change over life; a decimal number has a point, as in `0.5`",
                Shape::Color | Shape::Flag => "it does not change over life",
                _ => "spaces separate the parts of a vector, as in `0 1 0`",
            };
            self.left_over(text.from(parts[0].text.len() + at), hint)?;
        }
        Ok(parts[0])
    }

    fn components(&mut self, text: Excerpt) -> Result<DVec4, Diagnostic> {
        let components = match self.wanted.shape() {
            Shape::Color if text.text.is_empty() => DVec4::ONE,
            Shape::Color => color(text.text).or_else(|error| self.slip(error, text).map(|()| DVec4::ONE))?,
            Shape::Flag => self.flag(text)?,
            _ => self.numbers(text)?,
        };
        self.wanted.admit(components).or_else(|error| self.slip(error, text).map(|()| self.wanted.clamp(components)))
    }

    fn flag(&mut self, text: Excerpt) -> Result<DVec4, Diagnostic> {
        if text.text.eq_ignore_ascii_case("false") {
            return Ok(DVec4::ZERO);
        }
        if !text.text.eq_ignore_ascii_case("true") {
            self.slip(self.wanted.refuse(&quoted(text.text)), text)?;
        }
        Ok(DVec4::X)
    }

    fn numbers(&mut self, text: Excerpt) -> Result<DVec4, Diagnostic> {
        if let Some((at, error)) = text.text.char_indices().find_map(|(at, c)| Some((at, pasted_character(c)?))) {
            self.slip(error, text.from(at))?;
        }
        let mut components = self.wanted.default;
        if text.text.is_empty() {
            components.x = 0.0;
        }
        let (mut rest, mut component) = (text, 0);
        while !rest.text.is_empty() && component < self.wanted.components() {
            let (word, after) = rest.first_word();
            components[component] = self.number(word)?.unwrap_or(components[component]);
            component += 1;
            rest = after.trim();
            if self.lenient && after.text.starts_with("  ") && !after.text.trim_ascii_end().contains('\n') {
                self.slip(Diagnostic::error("a doubled space is read as one").hint("use one space"), after.part(0..2))?;
            }
        }
        if !rest.text.is_empty() {
            self.left_over(rest, &format!("`{}` takes {}", self.wanted.name, self.wanted.described().0))?;
        }
        Ok(if component == 1 && self.wanted.widens() { self.wanted.splat(components.x) } else { components })
    }

    fn number(&mut self, word: Excerpt) -> Result<Option<f64>, Diagnostic> {
        if word.text.eq_ignore_ascii_case("forever") {
            return Ok(Some(f64::INFINITY));
        }
        let sign = usize::from(word.text.starts_with(['-', '+']));
        let end = sign + number_length(&word.text[sign..]);
        let number = word.text[..end].parse().ok();
        if number.is_none() {
            self.slip(self.wanted.refuse(&quoted(word.text)), word)?;
        } else if end < word.text.len() {
            self.left_over(word.from(end), "write the number alone: units are metres, seconds and degrees")?;
        }
        Ok(number)
    }

    fn left_over(&mut self, rest: Excerpt, hint: &str) -> Result<(), Diagnostic> {
        self.slip(Diagnostic::error(format!("{} is left over", quoted(rest.text))).hint(hint), rest)
    }
}

/// The length of the unsigned number at the start of `text`: `2`, `2.`, `.5` or `1e-3`. A `..` is not part of it.
pub fn number_length(text: &str) -> usize {
    let digits_end = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits_end(0);
    if text[end..].starts_with('.') && !text[end..].starts_with("..") {
        end = digits_end(end + 1);
    }
    if matches!(&text[..end], "" | ".") {
        return 0;
    }
    if text[end..].starts_with(['e', 'E']) {
        let exponent = end + 1 + usize::from(text[end + 1..].starts_with(['-', '+']));
        if digits_end(exponent) > exponent {
            return digits_end(exponent);
        }
    }
    end
}

/// A CSS colour, in sRGB.
pub fn color(text: &str) -> Result<DVec4, Diagnostic> {
    // The parser would take `bad` or `123` as hexadecimal, which CSS does not.
    let bare_hex = text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let parsed = csscolorparser::parse(text).ok().map(|color| Vec4::from_array(color.to_array()));
    parsed.filter(|color| color.is_finite() && !bare_hex).map(|color| color.as_dvec4().max(DVec4::ZERO)).ok_or_else(
        || {
            let error = Diagnostic::error(format!("{} is not a colour", quoted(text)));
            if bare_hex && parsed.is_some() {
                return error.hint(format!("write `#{text}`"));
            }
            let mut names: Vec<&str> = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str()).collect();
            names.sort_unstable();
            error
                .hint("use a CSS name such as `orange`, a code such as `#fa0`, or `rgb(1, 0.5, 0)`")
                .suggest(text, names)
        },
    )
}
