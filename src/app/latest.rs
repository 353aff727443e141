//! The newest answer to a question that a panel keeps asking. Answers come a frame or two late, and nothing waits.

use crate::gpu::ticket::{Arrival, Ticket};

/// `K` is all that the answer depends on.
pub struct Latest<K, T> {
    answer: Option<(K, T)>,
    asked: Option<K>,
    ticket: Option<Ticket<T>>,
}

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Self { answer: None, asked: None, ticket: None }
    }
}

impl<K: PartialEq, T: Send + 'static> Latest<K, T> {
    /// The last answer that came, with what it was asked for. If that is not `key`, and no other is on its way, it asks.
    pub fn get(&mut self, context: &egui::Context, key: K, ask: impl FnOnce() -> Ticket<T>) -> Option<&(K, T)> {
        if let Arrival::Ready(answer) = Ticket::collect(&mut self.ticket) {
            self.answer = self.asked.take().map(|asked| (asked, answer));
        }
        if self.ticket.is_none() && self.answer.as_ref().is_none_or(|(answered, _)| *answered != key) {
            self.ticket = Some(ask());
            self.asked = Some(key);
        }
        if self.ticket.is_some() {
            context.request_repaint();
        }
        self.answer.as_ref()
    }
}
