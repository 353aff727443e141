//! A value that the GPU has yet to give. Nothing waits for it: a later frame collects it.

use std::pin::Pin;
use std::sync::mpsc::{self, TryRecvError};
use std::task::{Context, Poll, Waker};

/// A read-back on its way. As a future it gives `None` if the work behind it was dropped, and it wakes nobody.
pub struct Ticket<T>(Pin<Box<dyn Future<Output = Option<T>> + Send>>);

/// The other end of a [`Ticket`].
pub struct Promise<T>(mpsc::Sender<T>);

/// What came of looking at a [`Ticket`].
pub enum Arrival<T> {
    Waiting,
    Ready(T),
    /// A newer save or a lost device dropped the work.
    Dropped,
}

impl<T> Promise<T> {
    pub fn keep(self, value: T) {
        // Nobody may want it any more.
        let _ = self.0.send(value);
    }
}

impl<T: Send + 'static> Ticket<T> {
    /// One that is worked out from others.
    pub fn new(value: impl Future<Output = Option<T>> + Send + 'static) -> Self {
        Self(Box::pin(value))
    }

    pub fn promised() -> (Promise<T>, Self) {
        let (sender, receiver) = mpsc::channel();
        let value = std::future::poll_fn(move |_| match receiver.try_recv() {
            Ok(value) => Poll::Ready(Some(value)),
            Err(TryRecvError::Empty) => Poll::Pending,
            Err(TryRecvError::Disconnected) => Poll::Ready(None),
        });
        (Promise(sender), Self::new(value))
    }

    pub fn ready(value: T) -> Self {
        Self::new(async { Some(value) })
    }

    pub fn map<U: Send + 'static>(self, change: impl FnOnce(T) -> U + Send + 'static) -> Ticket<U> {
        Ticket::new(async { self.await.map(change) })
    }

    /// The values of all, in order.
    pub fn all(tickets: Vec<Self>) -> Ticket<Vec<T>> {
        Ticket::new(async {
            let mut values = Vec::new();
            for ticket in tickets {
                values.push(ticket.await?);
            }
            Some(values)
        })
    }

    /// Looks at the ticket in `held`, and takes it away unless it is still waiting. An empty place counts as dropped.
    pub fn collect(held: &mut Option<Self>) -> Arrival<T> {
        let Some(ticket) = held else { return Arrival::Dropped };
        let Poll::Ready(value) = ticket.0.as_mut().poll(&mut Context::from_waker(Waker::noop())) else {
            return Arrival::Waiting;
        };
        *held = None;
        value.map_or(Arrival::Dropped, Arrival::Ready)
    }
}

impl<T> Future for Ticket<T> {
    type Output = Option<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<T>> {
        self.0.as_mut().poll(context)
    }
}
