//! A scene's notes, which are simple Markdown. HTML in them stays text.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::{Effect, Prop};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub is_code: bool,
    pub is_strong: bool,
    pub is_slanted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Paragraph {
    pub is_heading: bool,
    /// A bullet or a number, if it is an item of a list.
    pub marker: String,
    pub runs: Vec<(String, Style)>,
}

impl Paragraph {
    /// What the class is asked to do stands out from what it is told.
    pub fn is_task(&self) -> bool {
        self.runs.first().is_some_and(|(text, _)| text.starts_with("Try"))
    }
}

pub fn notes(effect: &Effect) -> Vec<Paragraph> {
    // Text between backticks is indented with the script, and that is not meant as a block of code.
    let lines: Vec<&str> = effect.scene.text(Prop::Note).unwrap_or_default().lines().map(str::trim_start).collect();
    let text = lines.join("\n");
    let (mut all, mut current, mut style) = (Vec::new(), Paragraph::default(), Style::default());
    let (mut numbers, mut address) = (Vec::<Option<u64>>::new(), None);
    for (event, bytes) in Parser::new(&text).into_offset_iter() {
        // In `2*x*y` the stars multiply.
        let is_in_formula = text[..bytes.start].ends_with(|letter: char| letter.is_alphanumeric() || letter == ')');
        let mut write = |words: &str, style| current.runs.push((words.to_owned(), style));
        match event {
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if is_in_formula => write("*", style),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if is_in_formula => write("**", style),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => style.is_slanted ^= true,
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => style.is_strong ^= true,
            Event::Start(Tag::CodeBlock(_)) => style.is_code = true,
            Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => write(&words, style),
            Event::Code(words) => write(&words, Style { is_code: true, ..style }),
            Event::SoftBreak | Event::HardBreak => write("\n", style),
            Event::Start(Tag::Link { dest_url, .. }) => address = text[bytes].starts_with('[').then_some(dest_url),
            Event::End(TagEnd::Link) => address.take().into_iter().for_each(|it| write(&format!(" ({it})"), style)),
            Event::Start(Tag::Heading { .. }) => current.is_heading = true,
            Event::Start(Tag::List(first)) => numbers.push(first),
            Event::End(TagEnd::List(_)) => _ = numbers.pop(),
            Event::Start(Tag::Item) => {
                all.push(std::mem::take(&mut current));
                current.marker = match numbers.last_mut() {
                    Some(Some(number)) => format!("{}.", std::mem::replace(number, *number + 1)),
                    _ => "•".into(),
                };
            }
            Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::CodeBlock | TagEnd::HtmlBlock,
            ) => {
                all.push(std::mem::take(&mut current));
                style = Style::default();
            }
            _ => {}
        }
    }
    all.retain(|paragraph| !paragraph.runs.is_empty());
    all
}
