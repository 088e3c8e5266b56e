//! Choosing the instruction set.

use std::sync::LazyLock;

use fearless_simd::{Level, Simd};

/// `ZVIEW_SIMD` names no instruction set that zview knows.
#[derive(Clone, Debug, thiserror::Error)]
#[error("ZVIEW_SIMD is {0:?}; use one of {names}", names = NAMES.join(", "))]
pub struct UnknownLevel(String);

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
const NAMES: &[&str] = &["avx512", "avx2", "sse4.2", "sse2"];
#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
const NAMES: &[&str] = &[if cfg!(target_family = "wasm") { "simd128" } else { "neon" }];

static CAPPED: LazyLock<Result<Level, UnknownLevel>> = LazyLock::new(|| {
    let cap = std::env::var("ZVIEW_SIMD").unwrap_or_default();
    let best = Level::new();
    let capped = match cap.to_ascii_lowercase().as_str() {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "avx2" => best.as_avx2().map(Simd::level),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "sse4.2" | "sse4_2" | "sse4" | "sse" => best.as_sse4_2().map(Simd::level),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "sse2" => best.as_sse2().map(Simd::level),
        name if name.is_empty() || name == NAMES[0] => None,
        _ => return Err(UnknownLevel(cap)),
    };
    Ok(capped.unwrap_or(best))
});

/// Checks the `ZVIEW_SIMD` environment variable, which caps the instruction set.
///
/// Drawing ignores a value that it does not know; call this to tell the user instead.
pub fn check_level() -> Result<(), UnknownLevel> {
    CAPPED.clone().map(drop)
}

/// The best instruction set that the processor has and `ZVIEW_SIMD` allows.
#[inline]
pub(crate) fn level() -> Level {
    CAPPED.as_ref().map_or_else(|_| Level::new(), |level| *level)
}

/// Compiles the expression once for each instruction set, and runs the best.
macro_rules! vectorized {
    ($simd:pat => $work:expr) => {
        fearless_simd::dispatch!($crate::lanes::level(), $simd => $work)
    };
}
pub(crate) use vectorized;

/// Compiles the expression as a function of its own. One very long function takes minutes to compile,
/// and a piece that is used twice is then compiled once.
macro_rules! apart {
    ($simd:expr, $work:expr) => {
        $crate::lanes::call(
            $simd,
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use apart;

/// The same, for a short piece: only where registers are narrow, which makes its code four times as long.
macro_rules! apart_if_narrow {
    ($simd:expr, $work:expr) => {
        $crate::lanes::call_if_narrow(
            $simd,
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use apart_if_narrow;

#[inline(always)]
pub(crate) fn call_if_narrow<S: Simd, R>(simd: S, work: impl FnOnce() -> R) -> R {
    if const { size_of::<S::f32s>() > 16 } { work() } else { call(simd, work) }
}

#[inline(never)]
pub(crate) fn call<S: Simd, R>(simd: S, work: impl FnOnce() -> R) -> R {
    simd.vectorize(work)
}

/// The instruction set in use, as `ZVIEW_SIMD` spells it.
pub fn level_name() -> &'static str {
    match level() {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        level => {
            let has = [level.as_avx512().is_some(), level.as_avx2().is_some(), level.as_sse4_2().is_some()];
            NAMES[has.iter().position(|&has| has).unwrap_or(3)]
        }
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        level => {
            if level.is_fallback() {
                "scalar"
            } else {
                NAMES[0]
            }
        }
    }
}
