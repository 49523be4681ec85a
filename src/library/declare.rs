//! The macro that declares built-ins.

/// Declares functions, and the file's table `BUILTINS` of them.
///
/// Each entry is a doc with examples, a `#[signature]` (see [`crate::runtime::Builtin::signature`]), any other paths in
/// `#[also]`, any `#[effects]` (see [`crate::runtime::Effect`]), and a function. That has one parameter for each of the
/// signature's: the named ones in order, then `*args`, then `**kwargs`. The parameters' types say how arguments are
/// converted ([`super::convert::FromArg`]), and the result's type how it goes back ([`super::convert::Returned`]).
///
/// Call it with parentheses: rustfmt leaves what is in braces alone. Break a long signature with a `\` after a comma
/// and a space.
macro_rules! builtins {
    ($(
        $(#[doc = $doc:literal])+
        #[signature($signature:literal)]
        $(#[also($($alias:literal),+)])?
        $(#[effects($($effect:ident),+)])?
        fn $name:ident($vm:ident: &Vm $(, $parameter:ident: $type:ty)* $(,)?) -> $result:ty $body:block
    )+) => {
        $(
            #[allow(clippy::too_many_arguments, reason = "the parameters are Python's")]
            pub(in crate::library) fn $name($vm: &$crate::runtime::Vm $(, $parameter: $type)*) -> $result $body
        )+

        pub(in crate::library) static BUILTINS: [$crate::runtime::Builtin; [$($signature),+].len()] = [$(
            $crate::runtime::Builtin::new($signature, &[$($($alias),+)?], concat!($($doc, "\n"),+), |vm, slots, _rest| {
                const {
                    let takes_rest = false $(|| <$type as $crate::library::convert::FromArg>::IS_REST)*;
                    assert!(takes_rest == $crate::library::declare::has_rest($signature), "*args needs the type Rest");
                }
                $(
                    const EFFECTS: $crate::runtime::Effects =
                        $crate::runtime::Effects::of(&[$($crate::runtime::Effect::$effect),+]);
                    if const { EFFECTS.count_each_call() } {
                        vm.before_effect()?;
                    }
                )?
                let [$($parameter),*] = slots else { return Err($crate::library::convert::wrong_slots($signature)) };
                let result = self::$name(vm $(,
                    $crate::library::convert::argument(vm, $parameter, _rest, $signature, stringify!($parameter))?
                )*)?;
                $crate::library::convert::Returned::into_value(result, vm)
            })
            $(.with_effects($crate::runtime::Effects::of(&[$($crate::runtime::Effect::$effect),+])))?
        ),+];
    };
}

pub(crate) use builtins;

/// Whether a signature has `*args`.
pub const fn has_rest(signature: &str) -> bool {
    let mut rest = signature.as_bytes();
    while let [_, later @ ..] = rest {
        if let [b'(' | b' ', b'*', b'a'..=b'z', ..] = rest {
            return true;
        }
        rest = later;
    }
    false
}
