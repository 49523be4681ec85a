//! What a function of the library does, for those who must know without running it, as `arr check` and `vmap` must.
//!
//! A built-in's row lists them in `#[effects(…)]`. One of NumPy's that lists none is taken to change only arrays. Any
//! other is taken to change no argument, but it may advance an iterator, call a function, or give back an item.

#[derive(Clone, Copy, Debug)]
pub enum Effect {
    /// It reads or changes something outside the engine, such as a file or the clock, so a check does not run it.
    Outside,
    /// It makes, seeds or draws from a random generator.
    Random,
    /// It puts a generator in the state that its seed gives.
    Seeds,
    /// It changes an option that holds for the whole engine.
    SetsOptions,
    ReadsOptions,
    /// Its time grows faster than its arguments do.
    Costly,
    /// It makes a context manager that lets every exception through.
    NeverSwallows,

    /// It may change its first argument.
    Changes,
    /// It gives its first argument, an array, another shape.
    Reshapes,
    /// It stores or hands on its arguments without looking at them, so they need not be known.
    PassesOn,
    /// It looks into the items of an argument's items.
    OpensItems,
    /// It depends on the exact type of everything in its arguments, to any depth, and may hand any of it to a function.
    AsksAllTypes,
    /// It compares the items of its first argument with the other arguments, or with their items.
    ComparesItems,
    /// It makes or searches text. It changes no argument, but may call their special methods.
    HandlesText,
    /// It neither changes an argument nor gives any part of one back.
    Looks,
    /// It depends on the exact type of its first argument.
    AsksType,
    /// It reads the attribute of its first argument that its second names.
    GetsAttribute,
    /// It assigns to the attribute of its first argument that its second names.
    SetsAttribute,

    /// What it gives may be, or hold, an argument after the first.
    GivesBack,
    /// As [`Self::GivesBack`], and the first too, unless that is the only one.
    GivesBackAny,
    /// Of several arguments, it gives one.
    Picks,
    GivesInt,
    GivesFloat,
    /// It gives an element of its first argument, an array, as a Python number.
    GivesElement,
}

/// A set of [`Effect`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects(u32);

impl Effects {
    pub const NONE: Self = Self(0);

    pub const fn of(mut effects: &[Effect]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = effects {
            bits |= 1 << *first as u32;
            effects = rest;
        }
        Self(bits)
    }

    pub fn has(self, effect: Effect) -> bool {
        self.0 & Self::of(&[effect]).0 != 0
    }

    /// Whether each call counts, so that `vmap` cannot let one stand for all its examples.
    pub const fn count_each_call(self) -> bool {
        self.0 & Self::of(&[Effect::Outside, Effect::Random]).0 != 0
    }
}
