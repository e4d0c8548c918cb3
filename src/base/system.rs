//! The calls to the operating system that `std` lacks. Each has a portable stand-in.

use std::fs;
use std::path::Path;

/// Assumed where the system does not say.
const FALLBACK: u64 = 4 << 30;

/// The bytes that this process can still get: the least that the machine, its control groups
/// and its resource limits have left.
pub(crate) fn available_memory() -> usize {
    let machine = field(Path::new("/proc/meminfo"), "MemAvailable:").map(|kib| kib << 10);
    let machine = machine.or_else(physical_memory).unwrap_or(FALLBACK);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let left = [left_in_cgroups(Path::new("/sys/fs/cgroup"), &groups), left_in_rlimits()];
    usize::try_from(left.into_iter().flatten().fold(machine, u64::min)).unwrap_or(usize::MAX)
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
        let (folder, limit, usage, cache) = if controllers.is_empty() {
            ("", "memory.max", "memory.current", "inactive_file ")
        } else if controllers.split(',').any(|name| name == "memory") {
            ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file ")
        } else {
            return None;
        };
        let left = |group: &Path| {
            let folder = mount.join(folder).join(group);
            let used = field(&folder.join(usage), "").unwrap_or(0);
            let reclaimable = field(&folder.join("memory.stat"), cache).unwrap_or(0);
            Some(field(&folder.join(limit), "")?.saturating_sub(used.saturating_sub(reclaimable)))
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

/// A vector of zeros, on huge pages if it is large.
pub(crate) fn zeroed<T: Clone + Default>(len: usize) -> Vec<T> {
    let items = vec![T::default(); len];
    advise_huge_pages(&items);
    items
}

/// Asks for huge pages under a large vector: fewer page faults, and fewer misses in the TLB.
pub(crate) fn advise_huge_pages<T>(items: &Vec<T>) {
    const PAGE: usize = 4096;
    let bytes = items.capacity() * size_of::<T>();
    let start = items.as_ptr().cast::<u8>();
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
            ("memory/old/memory.limit_in_bytes", "300\n"),
            ("memory/old/memory.usage_in_bytes", "50\n"),
        ] {
            let file = mount.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        assert_eq!(left_in_cgroups(mount.path(), "0::/a/b\n"), Some(400));
        assert_eq!(left_in_cgroups(mount.path(), "4:memory:/old\n0::/a/b\n"), Some(250));
        assert_eq!(left_in_cgroups(mount.path(), "3:cpu:/old\n0::/\n"), None);
    }
}
