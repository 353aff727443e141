//! The whole window, as a WebAssembly module. Its exports are those of `src/web/`.

use sparkloom as _;
