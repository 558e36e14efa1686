//! The node that stands in front of an `AnimationPlayer`.

use std::cell::RefCell;
use std::collections::BTreeSet;

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use stagecue::{Arbiter, Change, Claim, ClaimKind, Priority};

use super::claim::StagecueClaim;
use crate::engine::error::{Error, Result};
use crate::engine::frames::{ProcessCallback, on_frame};
use crate::engine::values::type_name;
use crate::engine::{emit, nested};

/// After the systems that submit, and after a director.
const LATE: i32 = 1000;

/// Decides between systems that all want to animate one thing.
///
/// Movement, abilities and cutscenes each claim an animation with a priority, and know nothing of
/// each other. Once a frame the highest claim is played. In a tie a command that is playing stays,
/// and otherwise the source whose name sorts first wins, so the order of nodes never matters.
///
/// Without an `animation_player` it decides between any values, such as a facing: read
/// `get_value()`, or connect `changed`.
#[derive(Debug, GodotClass)]
#[class(base = Node)]
pub(crate) struct StagecueArbiter {
    /// The player that it drives. Claims are then the names of its animations.
    #[export(node_path = ("AnimationPlayer"))]
    animation_player: NodePath,
    /// When it picks the winner. With Manual, call `resolve` yourself.
    #[export]
    process_callback: ProcessCallback,
    /// A Rust scene borrows it during a tick.
    pub(crate) arbiter: Option<Arbiter<Variant>>,
    claims: Vec<Gd<StagecueClaim>>,
    /// In drawn frames and in physics frames, which do not take turns.
    submitted: [Submitted; 2],
    is_commanding: bool,
    base: Base<Node>,
}

#[derive(Clone, Debug)]
pub(crate) struct Offer {
    pub source: &'static str,
    pub value: Variant,
    pub priority: i32,
}

/// What was submitted in the latest whole frame of a kind, and since.
#[derive(Debug, Default)]
struct Submitted {
    latest: Vec<Offer>,
    coming: Vec<Offer>,
}

#[godot_api]
impl INode for StagecueArbiter {
    fn init(base: Base<Node>) -> Self {
        base.to_init_gd().set_process_priority(LATE);
        base.to_init_gd().set_physics_process_priority(LATE);
        let (animation_player, process_callback, claims, is_commanding) = Default::default();
        let (arbiter, submitted) = (Some(Arbiter::new()), Default::default());
        Self { animation_player, process_callback, arbiter, claims, submitted, is_commanding, base }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        on_frame(self, what, |mut this, frame, _| {
            let is_its_frame = this.bind_mut().end_frame(frame);
            if is_its_frame {
                Self::resolve(this);
            }
        });
    }
}

#[godot_api]
impl StagecueArbiter {
    /// A `process_callback`: in each drawn frame.
    #[constant]
    const PROCESS_IDLE: i64 = ProcessCallback::Idle as i64;
    /// A `process_callback`: in each physics frame.
    #[constant]
    const PROCESS_PHYSICS: i64 = ProcessCallback::Physics as i64;
    /// A `process_callback`: only when you call `resolve`.
    #[constant]
    const PROCESS_MANUAL: i64 = ProcessCallback::Manual as i64;

    /// Another value has won, or a command begins. It is `null` when nobody claims anything.
    #[signal]
    fn changed(value: Variant);

    /// Offers a value for this frame. Give each system its own `source`. A loser is not told: it
    /// wins once those above it stop. From `_physics_process`, it lasts until the next physics frame.
    #[func]
    fn submit(&mut self, source: String, value: Variant, priority: i32) {
        let source = intern(source);
        if self.process_callback == ProcessCallback::Manual {
            self.claim(&value, |it| it.submit(source, value.clone(), Priority(priority)));
        } else if self.check(&value).inspect_err(Error::show).is_ok() {
            let frame = match Engine::singleton().is_in_physics_frame() {
                true => ProcessCallback::Physics,
                false => ProcessCallback::Idle,
            };
            let coming = &mut self.submitted[frame as usize].coming;
            coming.retain(|it| (it.source, it.priority) != (source, priority));
            coming.push(Offer { source, value, priority });
        }
    }

    /// Offers a value in every frame, until it is rescinded.
    #[func]
    pub(super) fn hold(
        &mut self,
        source: String,
        value: Variant,
        priority: i32,
    ) -> Gd<StagecueClaim> {
        let source = intern(source);
        let claim = self.claim(&value, |it| it.hold(source, value.clone(), Priority(priority)));
        let mut claim = self.keep(claim);
        claim.bind_mut().hold =
            Some((self.base().instance_id(), Offer { source, value, priority }));
        claim
    }

    /// Plays an animation once from its start. It lasts until that ends, or it is rescinded or
    /// outranked: `await arbiter.command(...).ended` tells which.
    #[func]
    fn command(&mut self, source: String, value: Variant, priority: i32) -> Gd<StagecueClaim> {
        let claim =
            self.claim(&value, |it| it.command(intern(source), value.clone(), Priority(priority)));
        self.keep(claim)
    }

    /// Takes back every claim of `source`.
    #[func]
    fn rescind(&mut self, source: String) {
        let offers = self.submitted.iter_mut().flat_map(|it| [&mut it.latest, &mut it.coming]);
        offers.for_each(|offers| offers.retain(|it| it.source != source));
        self.arbiter().map_or_else(|error| error.show(), |it| it.rescind(&source));
    }

    /// Reports that the command which is playing has ended. An `animation_player` does so itself.
    #[func]
    fn complete(&mut self) {
        self.arbiter().map_or_else(|error| error.show(), Arbiter::complete);
    }

    /// Picks this frame's winner. The node calls it, unless its `process_callback` is Manual.
    #[func(gd_self)]
    fn resolve(this: Gd<Self>) {
        nested(|| Self::play_winner(this)).unwrap_or_else(|error| error.show());
    }

    /// The value that won last, or `null`.
    #[func]
    fn get_value(&self) -> Variant {
        self.arbiter.as_ref().and_then(Arbiter::value).cloned().unwrap_or_default()
    }

    /// Who took part last, the winner first. Each has a `source`, a `priority` and a `kind`.
    #[func]
    fn get_standings(&self) -> Array<VarDictionary> {
        let standings = self.arbiter.iter().flat_map(Arbiter::standings).map(|standing| {
            let kind = match standing.kind() {
                ClaimKind::Hold => "hold",
                ClaimKind::Command => "command",
                _ => "submission",
            };
            vdict! { "source" => standing.source(), "priority" => standing.priority().0, "kind" => kind }
        });
        standings.collect()
    }

    #[func]
    fn _on_animation_finished(&mut self, animation: StringName) {
        if self.is_commanding && self.get_value().stringify() == GString::from(&animation) {
            self.complete();
        }
    }
}

type Decision = (Change<Variant>, Option<Gd<Node>>);

impl StagecueArbiter {
    /// Tells whether it resolves in frames of this kind.
    fn end_frame(&mut self, frame: ProcessCallback) -> bool {
        let Submitted { latest, coming } = &mut self.submitted[frame as usize];
        *latest = std::mem::take(coming);
        self.process_callback == frame
    }

    fn play_winner(mut this: Gd<Self>) -> Result {
        let Some((change, player)) = this.bind_mut().decide()? else { return Ok(()) };
        // The player emits signals, whose handlers may claim.
        if let Some(mut player) = player {
            let finished = this.callable("_on_animation_finished");
            if !player.is_connected("animation_finished", &finished) {
                player.connect("animation_finished", &finished);
            }
            drive(&player.to_variant(), &change);
        }
        let value = match change {
            Change::Set(value) | Change::Play(value) => value,
            Change::Clear => Variant::nil(),
        };
        if this.is_instance_valid() {
            emit(&this, "changed", &[value]);
        }
        Ok(())
    }

    fn decide(&mut self) -> Result<Option<Decision>> {
        let offers = self.submitted.iter().flat_map(|it| it.latest.iter().chain(&it.coming));
        for Offer { source, value, priority } in Vec::from_iter(offers.cloned()) {
            self.arbiter()?.submit(source, value, Priority(priority));
        }
        let change = self.arbiter()?.resolve().map(|change| match change {
            Change::Set(value) => Change::Set(value.clone()),
            Change::Play(value) => Change::Play(value.clone()),
            Change::Clear => Change::Clear,
        });
        self.claims.retain_mut(|claim| !claim.bind_mut().has_ended());
        let Some(change) = change else { return Ok(None) };
        self.is_commanding = matches!(change, Change::Play(_));
        // A Rust scene's claims come straight to the arbiter.
        if let Change::Set(value) | Change::Play(value) = &change
            && let Err(error) = self.check(value)
        {
            self.complete();
            return Err(error);
        }
        Ok(Some((change, self.player()?)))
    }

    fn arbiter(&mut self) -> Result<&mut Arbiter<Variant>> {
        let lent = || Error::misuse("a Rust scene is using the arbiter; claim from an action");
        self.arbiter.as_mut().ok_or_else(lent)
    }

    fn player(&self) -> Result<Option<Gd<Node>>> {
        let path = &self.animation_player;
        if path.is_empty() {
            return Ok(None);
        }
        let player = self.base().get_node_or_null(path).filter(|it| it.is_class("AnimationPlayer"));
        let missing = || Error::misuse(format!("the arbiter finds no AnimationPlayer at `{path}`"));
        player.map(Some).ok_or_else(missing)
    }

    fn check(&self, value: &Variant) -> Result {
        let Some(mut player) = self.player()? else { return Ok(()) };
        if !matches!(value.get_type(), VariantType::STRING | VariantType::STRING_NAME) {
            let given = type_name(value);
            return Err(Error::misuse(format!("a claim is an animation's name, not {given}")));
        }
        if !player.call("has_animation", std::slice::from_ref(value)).booleanize() {
            return Err(Error::misuse(format!(
                "`{}` has no animation `{value}`",
                player.get_name()
            )));
        }
        Ok(())
    }

    fn claim<T>(
        &mut self,
        value: &Variant,
        make: impl FnOnce(&mut Arbiter<Variant>) -> T,
    ) -> Option<T> {
        self.check(value).and_then(|()| self.arbiter()).inspect_err(Error::show).ok().map(make)
    }

    fn keep(&mut self, claim: Option<Claim>) -> Gd<StagecueClaim> {
        let claim = StagecueClaim::new(claim);
        self.claims.push(claim.clone());
        claim
    }
}

impl Drop for StagecueArbiter {
    fn drop(&mut self) {
        self.claims.iter_mut().for_each(|claim| claim.bind_mut().rescind());
    }
}

fn drive(player: &Variant, change: &Change<Variant>) {
    match change {
        Change::Set(animation) => player.call("play", std::slice::from_ref(animation)),
        Change::Play(animation) => {
            // Otherwise the player would go on from where it is.
            if player.call("get_assigned_animation", &[]).stringify() == animation.stringify() {
                player.call("stop", &[]);
            }
            player.call("play", std::slice::from_ref(animation))
        }
        Change::Clear => player.call("stop", vslice![true]),
    };
}

/// The core wants sources that last, and a game has few.
fn intern(source: String) -> &'static str {
    thread_local!(static SOURCES: RefCell<BTreeSet<&'static str>> = RefCell::default());
    SOURCES.with_borrow_mut(|sources| {
        sources.get(source.as_str()).copied().unwrap_or_else(|| {
            let source = &*source.leak();
            sources.insert(source);
            source
        })
    })
}
