//! What the processor offers beyond portable Rust.

/// Starts to bring `item` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes nothing that a program can see, and every x86-64 has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(item.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// Proof that the processor can gather the bits under a mask in one instruction.
#[derive(Clone, Copy)]
pub(crate) struct BitGatherer(());

impl BitGatherer {
    pub fn new() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        return is_x86_feature_detected!("bmi2").then_some(BitGatherer(()));
        #[cfg(not(target_arch = "x86_64"))]
        None
    }

    /// The `bits` under the `mask`, moved together at the low end.
    #[inline(always)]
    pub fn gather(self, bits: u32, mask: u32) -> u32 {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: `new` has seen that the processor has this instruction.
        return unsafe { std::arch::x86_64::_pext_u32(bits, mask) };
        #[cfg(not(target_arch = "x86_64"))]
        unreachable!("there is none to gather {bits} under {mask}")
    }
}

/// Runs `hot`, compiled for the best instructions that this processor has. Only what is inlined
/// into it gains, so it and its callees should be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn dispatch<T, F: FnOnce() -> T>(hot: F) -> T {
    match try_dispatch(hot) {
        Ok(result) => result,
        Err(hot) => hot(),
    }
}

/// The same without a copy for an old x86-64, where it gives `hot` back. So does a debug build: it
/// compiles sooner, and its tests cover the portable copy.
#[inline(always)]
pub(crate) fn try_dispatch<T, F: FnOnce() -> T>(hot: F) -> Result<T, F> {
    #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
    {
        macro_rules! with {
            ($($feature:tt)*) => {{
                $(#[target_feature(enable = $feature)])*
                fn run<T>(hot: impl FnOnce() -> T) -> T {
                    hot()
                }
                static HAS_ALL: LazyLock<bool> = LazyLock::new(|| $(is_x86_feature_detected!($feature))&&*);
                if *HAS_ALL {
                    // SAFETY: the processor has said that it has these features.
                    return Ok(unsafe { run(hot) });
                }
            }};
        }
        use std::sync::LazyLock;
        with!("avx2" "bmi1" "bmi2" "lzcnt" "popcnt"
            "avx512f" "avx512vl" "avx512dq" "avx512bw" "avx512vpopcntdq" "gfni");
        with!("avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
    }
    if cfg!(any(target_arch = "x86_64", debug_assertions)) { Err(hot) } else { Ok(hot()) }
}
