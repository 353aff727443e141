//! Answers the editor's requests from the language service.

use std::path::PathBuf;

use lsp_server::{ErrorCode, Request, Response};
use lsp_types::request::{self, Request as Method};
use lsp_types::*;
use serde_json::{Value, json};

use super::Documents;
use super::places::{self, Lines};
use crate::effect::ParamValue;
use crate::language::{Help, Kind, Outline};

pub fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::FULL, "save": true },
        "completionProvider": { "triggerCharacters": [".", "\"", "'", "(", ":", "/"] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "hoverProvider": true,
        "definitionProvider": true,
        "codeActionProvider": true,
        "colorProvider": true,
    })
}

pub fn answer(request: Request, documents: &Documents) -> Response {
    fn by<M: Method>(request: Request, give: impl FnOnce(M::Params) -> M::Result) -> Response {
        match serde_json::from_value(request.params) {
            Ok(params) => Response::new_ok(request.id, give(params)),
            Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }
    let at = |place: TextDocumentPositionParams| Cursor::new(documents, &place.text_document, place.position);
    match request.method.as_str() {
        request::Completion::METHOD => {
            by::<request::Completion>(request, |it| Some(at(it.text_document_position)?.complete()))
        }
        request::HoverRequest::METHOD => {
            by::<request::HoverRequest>(request, |it| at(it.text_document_position_params)?.hover())
        }
        request::SignatureHelpRequest::METHOD => {
            by::<request::SignatureHelpRequest>(request, |it| at(it.text_document_position_params)?.signature())
        }
        request::GotoDefinition::METHOD => {
            by::<request::GotoDefinition>(request, |it| at(it.text_document_position_params)?.definition())
        }
        request::DocumentColor::METHOD => by::<request::DocumentColor>(request, |it| {
            Cursor::new(documents, &it.text_document, Position::default()).map(Cursor::colors).unwrap_or_default()
        }),
        request::ColorPresentationRequest::METHOD => by::<request::ColorPresentationRequest>(request, |it| {
            let Color { red, green, blue, alpha } = it.color;
            let label = crate::edit::param("\"\"", ParamValue::Color([red, green, blue, alpha].into()));
            vec![ColorPresentation { label, ..Default::default() }]
        }),
        request::CodeActionRequest::METHOD => by::<request::CodeActionRequest>(request, |it| {
            Some(it.context.diagnostics.into_iter().filter_map(|found| action(&it.text_document.uri, found)).collect())
        }),
        other => Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("`{other}` is not served")),
    }
}

fn action(uri: &Uri, diagnostic: Diagnostic) -> Option<CodeActionOrCommand> {
    let (title, edit): (String, TextEdit) = serde_json::from_value(diagnostic.data.clone()?).ok()?;
    Some(CodeActionOrCommand::CodeAction(CodeAction {
        title,
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![diagnostic]),
        edit: Some(WorkspaceEdit::new([(uri.clone(), vec![edit])].into())),
        is_preferred: Some(true),
        ..Default::default()
    }))
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn described(Help { text, example, .. }: &Help) -> String {
    if example.is_empty() { text.clone() } else { format!("{text}\n\n```rhai\n{example}\n```") }
}

/// A place in an open script.
struct Cursor<'a> {
    documents: &'a Documents,
    path: PathBuf,
    outline: Outline<'a>,
    lines: Lines<'a>,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn new(documents: &'a Documents, document: &TextDocumentIdentifier, position: Position) -> Option<Self> {
        let path = places::path(&document.uri);
        let (_, text) = documents.0.get(&path).filter(|_| crate::files::ending(&path) == "rhai")?;
        let lines = Lines::new(text);
        Some(Self { documents, path, outline: Outline::new(text), at: lines.byte(position), lines })
    }

    fn complete(self) -> CompletionResponse {
        let found = self.outline.completions(self.at, &self.documents.as_files(), &self.path);
        let range = self.lines.range(&found.range);
        let items = found.items.into_iter().enumerate().map(|(place, item)| CompletionItem {
            kind: Some(match item.kind {
                Kind::Method => CompletionItemKind::METHOD,
                Kind::Function => CompletionItemKind::FUNCTION,
                Kind::Variable => CompletionItemKind::VARIABLE,
                Kind::Field => CompletionItemKind::FIELD,
                Kind::Keyword => CompletionItemKind::KEYWORD,
                Kind::Word => CompletionItemKind::ENUM_MEMBER,
                Kind::Color => CompletionItemKind::COLOR,
                Kind::File => CompletionItemKind::FILE,
            }),
            detail: item.help().map(|help| help.signature),
            documentation: item.help().map(|help| Documentation::MarkupContent(markdown(described(&help)))),
            sort_text: Some(format!("{place:05}")),
            text_edit: Some(TextEdit::new(range, item.text.clone()).into()),
            label: item.text,
            ..Default::default()
        });
        // Deleting a letter brings more.
        CompletionList { is_incomplete: !found.range.is_empty(), items: items.collect() }.into()
    }

    fn hover(self) -> Option<Hover> {
        let (word, help) = self.outline.help(self.at)?;
        let text = format!("```rhai\n{}\n```\n\n{}", help.signature, described(&help));
        Some(Hover { contents: HoverContents::Markup(markdown(text)), range: Some(self.lines.range(&word)) })
    }

    fn signature(self) -> Option<SignatureHelp> {
        let found = self.outline.signature(self.at)?;
        let label = &found.help.signature;
        let parameter = |bytes: &std::ops::Range<usize>| {
            let ends = [bytes.start, bytes.end].map(|end| label[..end].encode_utf16().count() as u32);
            ParameterInformation { label: ParameterLabel::LabelOffsets(ends), documentation: None }
        };
        let signature = SignatureInformation {
            label: label.clone(),
            documentation: Some(Documentation::MarkupContent(markdown(found.help.text.clone()))),
            parameters: Some(found.parameters.iter().map(parameter).collect()),
            active_parameter: None,
        };
        Some(SignatureHelp {
            signatures: vec![signature],
            active_signature: Some(0),
            active_parameter: Some(found.active as u32),
        })
    }

    fn definition(self) -> Option<GotoDefinitionResponse> {
        let span = self.outline.definition(self.at, &self.documents.as_files(), &self.path)?;
        Some(
            Location::new(self.documents.uri(&span.source.path)?, Lines::new(&span.source.text).range(&span.range))
                .into(),
        )
    }

    fn colors(self) -> Vec<ColorInformation> {
        let information = |(bytes, color): (std::ops::Range<usize>, glam::Vec4)| {
            let [red, green, blue, alpha] = color.to_array();
            ColorInformation { range: self.lines.range(&bytes), color: Color { red, green, blue, alpha } }
        };
        self.outline.colors().into_iter().map(information).collect()
    }
}
