//! The calls to the operating system that `std` lacks. Each has a portable stand-in.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// Assumed where the system does not say.
const FALLBACK: u64 = 4 << 30;

/// The bytes that this process can still get: the least that the machine, its control groups
/// and its resource limits have left.
pub(crate) fn available_memory() -> usize {
    let allowed = left_in_rlimits().and_then(|bytes| usize::try_from(bytes).ok());
    physical_memory_left().min(allowed.unwrap_or(usize::MAX))
}

/// The same without the resource limits, which count what is only reserved.
pub(crate) fn physical_memory_left() -> usize {
    let machine = field(Path::new("/proc/meminfo"), "MemAvailable:").map(|kib| kib << 10);
    let machine = machine.or_else(physical_memory).unwrap_or(FALLBACK);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let left = left_in_cgroups(Path::new("/sys/fs/cgroup"), &groups).unwrap_or(u64::MAX);
    usize::try_from(left.min(machine)).unwrap_or(usize::MAX)
}

/// How many threads can run at once. Asking takes longer than solving a tiny game.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The memory that this process holds, where the system tells.
pub(crate) fn resident_memory() -> Option<usize> {
    usize::try_from(own_status("RssAnon:")?).ok()
}

fn own_status(name: &str) -> Option<u64> {
    field(Path::new("/proc/self/status"), name).map(|kib| kib << 10)
}

/// The number after `name` in a file of `name number` lines.
fn field(file: &Path, name: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok())
}

/// The least that is left in any group of `/proc/self/cgroup`, or in one above it.
fn left_in_cgroups(mount: &Path, groups: &str) -> Option<u64> {
    let left_in_group = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        // Past `memory.high` a process is not killed, but slowed to a crawl.
        let (folder, limits, usage, prefix) = if controllers.is_empty() {
            ("", &["memory.max", "memory.high"][..], "memory.current", "")
        } else if controllers.split(',').any(|name| name == "memory") {
            ("memory", &["memory.limit_in_bytes"][..], "memory.usage_in_bytes", "total_")
        } else {
            return None;
        };
        let left = |group: &Path| {
            let folder = mount.join(folder).join(group);
            let limit = limits.iter().filter_map(|name| field(&folder.join(name), "")).min()?;
            let used = field(&folder.join(usage), "").unwrap_or(0);
            // The system drops its cache of files when the memory is wanted.
            let cache = |list| field(&folder.join("memory.stat"), &format!("{prefix}{list}_file "));
            let reclaimable = ["active", "inactive"].into_iter().filter_map(cache).sum();
            Some(limit.saturating_sub(used.saturating_sub(reclaimable)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(left).min()
    };
    groups.lines().filter_map(left_in_group).min()
}

#[cfg(unix)]
fn left_in_rlimits() -> Option<u64> {
    let left = |(resource, used)| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: `limit` is valid for the call to write.
        let known = unsafe { libc::getrlimit(resource, &raw mut limit) } == 0;
        #[allow(clippy::unnecessary_cast, reason = "the type differs between systems")]
        (known && limit.rlim_cur != libc::RLIM_INFINITY)
            .then(|| (limit.rlim_cur as u64).saturating_sub(own_status(used).unwrap_or(0)))
    };
    [(libc::RLIMIT_AS, "VmSize:"), (libc::RLIMIT_DATA, "VmData:")]
        .into_iter()
        .filter_map(left)
        .min()
}

#[cfg(unix)]
fn physical_memory() -> Option<u64> {
    // SAFETY: `sysconf` only reads.
    let ask = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
    ask(libc::_SC_PHYS_PAGES)?.checked_mul(ask(libc::_SC_PAGESIZE)?)
}

#[cfg(not(unix))]
fn left_in_rlimits() -> Option<u64> {
    None
}

#[cfg(not(unix))]
fn physical_memory() -> Option<u64> {
    None
}

static HAS_RUN_OUT: AtomicBool = AtomicBool::new(false);

/// Whether a thread has failed to allocate, and [waits](prepare_for_shortage) for the process to end.
pub(crate) fn has_run_out() -> bool {
    HAS_RUN_OUT.load(Ordering::Relaxed)
}

/// Rust aborts when it cannot allocate. After this, that thread sets [`has_run_out`] instead, and
/// exits with `code` if no other has in two seconds.
///
/// An allocator of our own could not tell a failure that aborts from one that `try_reserve` handles.
#[cfg(target_os = "linux")]
pub(crate) fn prepare_for_shortage(code: u8) {
    use std::sync::atomic::AtomicU8;
    static CODE: AtomicU8 = AtomicU8::new(0);
    static IS_LIMITED: AtomicBool = AtomicBool::new(false);

    extern "C" fn on_abort(_: libc::c_int) {
        // Printing a backtrace may have overwritten the error.
        let is_shortage = std::io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM)
            || IS_LIMITED.load(Ordering::Relaxed);
        if is_shortage {
            HAS_RUN_OUT.store(true, Ordering::Relaxed);
            std::thread::sleep(std::time::Duration::from_secs(2));
            // SAFETY: `_exit` may be called in a signal handler.
            unsafe { libc::_exit(CODE.load(Ordering::Relaxed).into()) }
        }
        // SAFETY: so may these, which abort as if there had been no handler.
        unsafe {
            libc::signal(libc::SIGABRT, libc::SIG_DFL);
            libc::raise(libc::SIGABRT);
        }
    }

    let left = left_in_rlimits();
    CODE.store(code, Ordering::Relaxed);
    IS_LIMITED.store(left.is_some(), Ordering::Relaxed);
    // SAFETY: the handler neither allocates nor takes a lock.
    unsafe { libc::signal(libc::SIGABRT, on_abort as extern "C" fn(_) as libc::sighandler_t) };
    // glibc reserves 64 MB for each thread, which would be much of a tight limit.
    #[cfg(target_env = "gnu")]
    if let Some(bytes) = left.filter(|&bytes| bytes < 16 << 30) {
        // SAFETY: this only tunes the allocator.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1 + (bytes >> 30) as libc::c_int) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn prepare_for_shortage(_code: u8) {}

/// Has the allocator give back what has been freed, so that it is no longer resident.
pub(crate) fn return_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only memory that is not in use.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// A vector of zeros, on huge pages if it is large.
pub(crate) fn zeroed<T: Clone + Default>(len: usize) -> Vec<T> {
    let items = vec![T::default(); len];
    advise_huge_pages(&items);
    items
}

/// The same for atomics. A page takes memory only once it is written.
pub(crate) fn zeroed_atomics(len: usize) -> Box<[AtomicU64]> {
    // SAFETY: all zeros are an `AtomicU64`.
    let items: Box<[AtomicU64]> = unsafe { Box::new_zeroed_slice(len).assume_init() };
    advise_if_large(items.as_ptr().cast(), size_of_val(&*items));
    items
}

/// Asks for huge pages under a large vector: fewer page faults, and fewer misses in the TLB.
pub(crate) fn advise_huge_pages<T>(items: &Vec<T>) {
    advise_if_large(items.as_ptr().cast(), items.capacity() * size_of::<T>());
}

fn advise_if_large(start: *const u8, bytes: usize) {
    const PAGE: usize = 4096;
    if bytes >= 2 << 20 {
        // Whole pages from the first to the last, so that the mapping is not split and can
        // still be resized in place.
        let before = start.addr() % PAGE;
        advise(start.wrapping_sub(before), (before + bytes).next_multiple_of(PAGE));
    }
}

#[cfg(target_os = "linux")]
fn advise(start: *const u8, bytes: usize) {
    // SAFETY: this advice changes how memory is backed, never what it holds.
    unsafe { libc::madvise(start.cast_mut().cast(), bytes, libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn advise(_start: *const u8, _bytes: usize) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_control_group_counts() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("a/memory.max", "1000\n"),
            ("a/memory.current", "700\n"),
            ("a/memory.stat", "active_file 5\ninactive_file 100\n"),
            ("a/b/memory.max", "max\n"),
            ("a/c/memory.max", "900\n"),
            ("a/c/memory.high", "200\n"),
            ("a/c/memory.current", "30\n"),
            ("memory/old/memory.stat", "active_file 1\ntotal_active_file 7\n"),
            ("memory/old/memory.limit_in_bytes", "300\n"),
            ("memory/old/memory.usage_in_bytes", "50\n"),
        ] {
            let file = mount.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        assert_eq!(left_in_cgroups(mount.path(), "0::/a/b\n"), Some(405));
        assert_eq!(left_in_cgroups(mount.path(), "0::/a/c\n"), Some(170));
        assert_eq!(left_in_cgroups(mount.path(), "4:memory:/old\n0::/a/b\n"), Some(257));
        assert_eq!(left_in_cgroups(mount.path(), "3:cpu:/old\n0::/\n"), None);
    }
}
