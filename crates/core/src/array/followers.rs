//! What follows a buffer's elements from one primitive to the next: the gradient tape, and the running calls of `vmap`.
//!
//! Their records belong to `ops`. Here is only what a buffer must tell them: that it was dropped, or looked at.

use std::cell::{Cell, RefCell};

use super::{Array, Contents, WeakArray};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Followers {
    /// The buffer's number among the [traced](Following::traced) ones. Only a primitive may then use its elements.
    pub traced: Option<u32>,
    /// A bit for each call of `vmap` in which the elements differ between examples. Anything may [look](Look) at them.
    pub maps: u32,
}

/// Code that is no primitive has reached a mapped buffer, which is concrete from then on. So what that code goes on to
/// do holds only for the examples that have these very bytes.
pub struct Look {
    pub buffer_address: usize,
    pub maps: u32,
    /// `None` if there are too many to be worth comparing.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Default)]
pub struct Following {
    /// The owner of each traced buffer, until it is dropped.
    pub traced: RefCell<Vec<Option<WeakArray>>>,
    /// Those that `vmap` has yet to hear of.
    pub looks: RefCell<Vec<Look>>,
    /// The bits of the calls of `vmap` that are following an example.
    pub maps: Cell<u32>,
    /// Whether any is still running its first example, even one that it no longer follows.
    pub is_rehearsing: Cell<bool>,
}

impl Array {
    #[inline]
    pub fn followers(&self) -> Followers {
        if let Contents::Followed(followers) = self.contents() { followers } else { Followers::default() }
    }

    /// With none left, the buffer is concrete again.
    #[inline]
    pub fn change_followers(&self, change: impl FnOnce(&mut Followers)) {
        let mut followers = self.followers();
        change(&mut followers);
        let are_gone = followers == Followers::default();
        self.set_contents(if are_gone { Contents::Concrete } else { Contents::Followed(followers) });
    }
}
