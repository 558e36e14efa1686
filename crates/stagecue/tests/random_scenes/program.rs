//! Random scenes, as data.

use fastrand::Rng;

pub(crate) const SCENES: usize = 4;
pub(crate) const STAGES: [&str; 3] = ["main", "left", "right"];

pub(crate) type Block = Vec<Op>;

/// Times are in milliseconds.
#[derive(Clone, Debug)]
pub(crate) enum Op {
    Say,
    Choose {
        limit: Option<u64>,
        skippable: bool,
    },
    Ask,
    AskAll,
    AskFirst(usize),
    Music,
    /// Lasting, and open until it is answered.
    AskMusic,
    ClearMusic,
    Tell,
    Signal,
    TweenTo(u64),
    UntilSome,
    Wait(u64),
    Sleep(u64),
    Tween(u64),
    Walk,
    Until,
    NextFrame,
    Read,
    Write,
    Count,
    Roll,
    Foreign,
    Command(i32),
    Fail,
    Play {
        scene: usize,
        order: u64,
    },
    Call(usize),
    CallElsewhere {
        scene: usize,
        order: u64,
    },
    /// Plays a scene, attached or not, and perhaps awaits its end.
    Child {
        scene: usize,
        order: u64,
    },
    /// A snapshot scene that asks so many times. A lazy one takes up its steps in the first tick.
    Machine {
        asks: u32,
        lazy: bool,
    },
    Branch(Block, Block),
    Join(Block, Block),
    Race(Block, Block),
    Biased(Block, Block),
    Unordered(Vec<Block>),
    Timeout(u64, Block),
    Loop(u32, Block),
    Laps(u32, Block),
    Part(Block),
    Guard(Block),
    /// A guard that goes into a closure or a part, as the number says, before the block.
    MovedGuard(u8, Block),
    Unless(Block),
    Spawn(Block, Block),
    OnPause(Block),
    Hold(i32, Block),
    Borrow(usize, Block),
    /// Makes a step before the block, and awaits it after.
    Early(Block),
}

#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) seed: u64,
    pub(crate) scenes: Vec<Block>,
    pub(crate) has_lazy_machine: bool,
}

struct Writer {
    rng: Rng,
    scene: usize,
    lazy: bool,
}

impl Program {
    pub(crate) fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut writer = Writer { lazy: rng.bool(), rng, scene: 0 };
        let scenes = (0..SCENES).map(|scene| {
            writer.scene = scene;
            [writer.block(3), writer.block(2)].concat()
        });
        Self { seed, scenes: scenes.collect(), has_lazy_machine: writer.lazy }
    }
}

impl Writer {
    fn block(&mut self, depth: u32) -> Block {
        let op = |writer: &mut Self| match depth.checked_sub(1) {
            Some(depth) if writer.rng.bool() => writer.compound(depth),
            _ => writer.leaf(),
        };
        (0..self.rng.usize(1..=3)).map(|_| op(self)).collect()
    }

    /// Often a whole number of frames, so that many things end in the same tick.
    fn millis(&mut self) -> u64 {
        self.rng.u64(0..8) * 10
    }

    fn leaf(&mut self) -> Op {
        // Scenes only play and call later ones, so every program is finite.
        let later = self.rng.usize(self.scene + 1..=SCENES);
        match self.rng.u32(0..36) {
            0 | 1 => Op::Say,
            2 => Op::Choose {
                limit: self.rng.bool().then(|| self.millis()),
                skippable: self.rng.bool(),
            },
            3 | 4 => Op::Ask,
            5 => Op::AskAll,
            6 => Op::AskFirst(self.rng.usize(0..=3)),
            7 => Op::Music,
            8 | 9 => Op::Wait(self.millis()),
            10 => Op::Sleep(self.millis()),
            11 => Op::Tween(self.millis()),
            12 => Op::Walk,
            13 => Op::Until,
            14 => Op::NextFrame,
            15 => Op::Read,
            16 => Op::Count,
            17 => Op::Roll,
            18 => Op::Foreign,
            19 => Op::Command(self.rng.i32(0..4)),
            20 if self.rng.u8(0..4) == 0 => Op::Fail,
            21 if later < SCENES => Op::Play { scene: later, order: self.rng.u64(..) },
            22 if later < SCENES => Op::Call(later),
            23 => Op::Machine { asks: self.rng.u32(1..3), lazy: self.lazy },
            24 => Op::AskMusic,
            25 => Op::ClearMusic,
            26 | 27 => Op::Tell,
            28 => Op::Signal,
            29 => Op::TweenTo(self.millis()),
            30 => Op::UntilSome,
            31 if later < SCENES => Op::CallElsewhere { scene: later, order: self.rng.u64(..) },
            32 | 33 if later < SCENES => Op::Child { scene: later, order: self.rng.u64(..) },
            _ => Op::Write,
        }
    }

    fn compound(&mut self, depth: u32) -> Op {
        let body = self.block(depth);
        match self.rng.u32(0..19) {
            0 => Op::Branch(body, self.block(depth)),
            1 | 2 => Op::Join(body, self.block(depth)),
            3 | 4 => Op::Race(body, self.block(depth)),
            5 => Op::Biased(body, self.block(depth)),
            6 => Op::Unordered(vec![body, self.block(depth), self.block(0)]),
            7 => Op::Timeout(self.millis(), body),
            8 => Op::Loop(self.rng.u32(2..4), body),
            9 => Op::Laps(self.rng.u32(1..4), body),
            10 => Op::Part(body),
            11 => Op::Guard(body),
            12 => Op::Hold(self.rng.i32(0..4), body),
            13 => Op::Borrow(self.rng.usize(0..STAGES.len()), body),
            14 => Op::MovedGuard(self.rng.u8(0..4), body),
            15 => Op::Unless(body),
            16 => Op::Spawn(body, self.block(depth)),
            17 => Op::OnPause(body),
            _ => Op::Early(body),
        }
    }
}
