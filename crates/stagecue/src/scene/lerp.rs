//! What a tween can move.

use std::ops::{Add, Mul, Sub};

/// A value that [`Scene::tween_to`](crate::Scene::tween_to) can move.
///
/// Floats have it, arrays of what has it, and every vector type with `+`, `-` and `* f32`, such as
/// glam's. `How` only tells those apart: for a type of your own, write `impl Lerp for Colour`.
#[diagnostic::on_unimplemented(
    message = "a tween cannot move a `{Self}`",
    note = "it moves floats, arrays of them, and types with `+`, `-` and `* f32`; for another, \
            implement `stagecue::Lerp`"
)]
pub trait Lerp<How = ()> {
    /// `self` at 0 and `target` at 1. Some curves go beyond those.
    #[must_use]
    fn lerp(&self, target: &Self, fraction: f32) -> Self;
}

mod how {
    #[derive(Debug)]
    pub enum ByOperators {}
}

#[diagnostic::do_not_recommend]
impl<V> Lerp<how::ByOperators> for V
where
    V: Clone + Add<Output = V> + Sub<Output = V> + Mul<f32, Output = V>,
{
    fn lerp(&self, target: &Self, fraction: f32) -> Self {
        self.clone() + (target.clone() - self.clone()) * fraction
    }
}

impl Lerp for f64 {
    fn lerp(&self, target: &Self, fraction: f32) -> Self {
        self + (target - self) * f64::from(fraction)
    }
}

impl<How, V: Lerp<How>, const N: usize> Lerp<[How; 0]> for [V; N] {
    fn lerp(&self, target: &Self, fraction: f32) -> Self {
        std::array::from_fn(|index| self[index].lerp(&target[index], fraction))
    }
}
