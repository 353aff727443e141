//! On Windows the program has no console of its own.

use std::iter::once;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, FILE_TYPE_PIPE, GetFileType};
use windows_sys::Win32::System::Console::{
    ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
    SetStdHandle,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

use crate::diagnostic::Diagnostic;

fn is_redirected(handle: HANDLE) -> bool {
    // SAFETY: it takes any value, and gives an unknown type for one that is no handle.
    [FILE_TYPE_DISK, FILE_TYPE_PIPE].contains(&unsafe { GetFileType(handle) })
}

/// Prints to the console that the program was started from, if there is one. That takes over all three streams, so
/// those that the shell has redirected are put back.
pub fn attach() {
    // SAFETY: the calls take no pointer, and each handle that is set is one that the process was given.
    unsafe {
        let given =
            [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE].map(|stream| (stream, GetStdHandle(stream)));
        AttachConsole(ATTACH_PARENT_PROCESS);
        for (stream, handle) in given.into_iter().filter(|(_, handle)| is_redirected(*handle)) {
            SetStdHandle(stream, handle);
        }
    }
}

/// Shows an error in a box if nobody can read it otherwise, as after a double click.
pub fn show_if_unread(error: &Diagnostic) {
    let wide = |text: &str| text.encode_utf16().chain(once(0)).collect::<Vec<_>>();
    // SAFETY: both texts end in a zero, and outlive the call.
    unsafe {
        if [null_mut(), INVALID_HANDLE_VALUE].contains(&GetStdHandle(STD_ERROR_HANDLE)) {
            MessageBoxW(null_mut(), wide(&error.render(false)).as_ptr(), wide("Sparkloom").as_ptr(), MB_ICONERROR);
        }
    }
}
