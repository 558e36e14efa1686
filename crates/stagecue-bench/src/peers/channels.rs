//! The channels that a peer may use for a cue. Each tries them all, and keeps its best.

use futures::channel as of_futures;
use tokio::sync as of_tokio;

/// A channel of requests, each with a oneshot for its reply.
pub(crate) trait Channels: 'static {
    type Sender: Clone + Send + Sync + 'static;

    fn new() -> (Self::Sender, Self);
    fn ask(cues: &Self::Sender) -> impl Future<Output = Option<usize>> + Send;
    /// Gives the number of requests that there were.
    fn answer_all(&mut self) -> usize;
}

macro_rules! channels {
    ($name:ident, $new:path, $sender:ty, $receiver:ty, $send:ident, $oneshot:ident) => {
        pub(crate) struct $name($receiver);

        impl Channels for $name {
            type Sender = $sender;

            fn new() -> (Self::Sender, Self) {
                let (sender, receiver) = $new();
                (sender, Self(receiver))
            }

            async fn ask(cues: &Self::Sender) -> Option<usize> {
                let (responder, reply) = $oneshot::oneshot::channel();
                cues.$send((0, responder)).expect("the listener is there");
                reply.await.ok()
            }

            fn answer_all(&mut self) -> usize {
                let answer = |(number, responder): (usize, $oneshot::oneshot::Sender<usize>)| {
                    responder.send(number + 1).expect("the task is waiting");
                };
                std::iter::from_fn(|| self.0.try_recv().ok()).map(answer).count()
            }
        }
    };
}

type TokioCue = (usize, of_tokio::oneshot::Sender<usize>);
type FuturesCue = (usize, of_futures::oneshot::Sender<usize>);

channels!(
    OfTokio,
    of_tokio::mpsc::unbounded_channel,
    of_tokio::mpsc::UnboundedSender<TokioCue>,
    of_tokio::mpsc::UnboundedReceiver<TokioCue>,
    send,
    of_tokio
);
channels!(
    OfAsyncChannel,
    async_channel::unbounded,
    async_channel::Sender<FuturesCue>,
    async_channel::Receiver<FuturesCue>,
    try_send,
    of_futures
);
