//! One HTML file that plays a bundle, with no other file and no server.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::Bundle;
use crate::diagnostic::Diagnostic;
use crate::effect::{Effect, Prop};
use crate::files::embedded;

/// Three files of the site.
pub struct WebPlayer<'a> {
    /// `sparkloom.js`.
    pub element: &'a [u8],
    /// The JavaScript of a WebAssembly module, and that module in gzip.
    pub bindings: &'a [u8],
    pub module: &'a [u8],
}

/// The title is the only text of the user's that is not in Base64.
pub fn page(bundle: &Bundle, effect: &Effect, player: &WebPlayer) -> Result<Vec<u8>, Diagnostic> {
    let title = effect.scene.text(Prop::Title).unwrap_or(embedded::name(bundle.script().as_ref()));
    let title = title.replace('&', "&amp;").replace('<', "&lt;");
    let opening = format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'unsafe-inline'">
<title>{title}</title>
<body style="margin: 0; background: #14161d">
<spark-loom fill bundle="{}"></spark-loom>
<script type="application/gzip" id="sparkloom-module">{}</script>
<script>"#,
        bundle.encode()?,
        BASE64_STANDARD.encode(player.module),
    );
    Ok([opening.as_bytes(), player.bindings, b"</script>\n<script>", player.element, b"</script>\n"].concat())
}
