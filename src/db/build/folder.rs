//! The folder that is built in. Nothing in it that is not this build's is ever touched.
//!
//! Each process keeps its journal in `work-N`, under a lock. Process 0 writes the database there
//! too, and moves it out at the end; the manifest goes last, and marks it finished.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::super::manifest::{BLOCKS, INDEX, Identity, MANIFEST, Manifest};
use super::super::{Database, cannot};
use crate::base::text::quote;
use crate::{Error, Result};

const LOCK: &str = "lock";
/// Says what is being built, and by how many.
const PLAN: &str = "plan";
const DRAFT: &str = "draft";

pub(super) struct Folder {
    root: PathBuf,
    pub work: PathBuf,
    processes: usize,
    process: usize,
    /// The threads of an earlier build by as many processes.
    threads: Option<usize>,
    pub finished: Option<Manifest>,
    lock: File,
}

/// Writes a file whole or not at all.
pub(super) fn commit(path: &Path, parts: &[&[u8]]) -> Result<()> {
    let draft = path.with_added_extension(DRAFT);
    let write = || {
        let mut file = File::create(&draft)?;
        parts.iter().try_for_each(|part| file.write_all(part))?;
        fs::rename(&draft, path)
    };
    write().map_err(|error| (fs::remove_file(&draft), cannot("write", path, error)).1)
}

fn names(folder: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries
        .map_err(|error| Error::input(format!("cannot read {}: {error}", folder.display())))?;
    Ok(entries.iter().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect())
}

/// Whether `name` is the folder of some process's journal, with nothing else in it. One that has
/// just gone was.
fn is_work(root: &Path, name: &str) -> bool {
    let is_ours = |file: &String| {
        let file = file.strip_suffix(".draft").unwrap_or(file);
        let is_step = file
            .strip_prefix("step-")
            .is_some_and(|rest| rest.bytes().all(|it| it.is_ascii_digit() || it == b'-'));
        is_step || [LOCK, PLAN, BLOCKS, INDEX, MANIFEST].contains(&file)
    };
    let path = root.join(name);
    name.strip_prefix("work-").is_some_and(|number| number.parse::<u32>().is_ok())
        && names(&path).map_or(!path.exists(), |files| files.iter().all(is_ours))
}

fn lock(work: &Path) -> Result<Option<File>> {
    let path = work.join(LOCK);
    let file = File::options()
        .append(true)
        .create(true)
        .open(&path)
        .map_err(|error| cannot("write", &path, error))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(cannot("lock", &path, error)),
    }
}

impl Folder {
    pub fn claim(
        root: &Path,
        identity: &Identity,
        [processes, process]: [usize; 2],
    ) -> Result<Self> {
        let refuse = |cause: String| {
            Error::input(format!("{} {cause}; choose another folder", root.display()))
        };
        if root.exists() && !root.is_dir() {
            return Err(refuse("is a file".to_owned()));
        }
        fs::create_dir_all(root).map_err(|error| cannot("create", root, error))?;
        let begun = root.join("work-0").join(PLAN).exists();
        let finished = || root.join(MANIFEST).exists();
        let is_ours = |name: &&String| {
            ([BLOCKS, INDEX, MANIFEST].contains(&&name[..]) && (begun || finished()))
                || is_work(root, name)
        };
        if let Some(name) = names(root)?.iter().find(|name| !is_ours(name)) {
            return Err(refuse(format!("holds other files, such as {}", quote(name))));
        }
        let read_finished = || {
            let Some(database) = finished().then(|| Database::open(root)).transpose()? else {
                return Ok(None);
            };
            match database.manifest().identity == *identity {
                true => Ok(Some(database)),
                false => Err(refuse(format!(
                    "holds another database, of {}: its setup, options or files differ from these, as {MANIFEST} shows",
                    quote(&database.rules())
                ))),
            }
        };
        read_finished()?.filter(|_| process == 0).map_or(Ok(()), |database| database.verify())?;
        let work = root.join(format!("work-{process}"));
        fs::create_dir_all(&work).map_err(|error| cannot("create", &work, error))?;
        let lock = lock(&work)?.ok_or_else(|| {
            Error::input(format!("another build is running in {}", root.display()))
        })?;
        let plan = fs::read_to_string(work.join(PLAN)).unwrap_or_default();
        let threads = match plan.splitn(4, ' ').collect::<Vec<_>>()[..] {
            [id, _, _, rules] if id != identity.id() && !finished() => {
                return Err(refuse(format!(
                    "holds the unfinished build of another database, of {}, in work-{process}/{PLAN}",
                    quote(rules)
                )));
            }
            [_, earlier, threads, _] if earlier == processes.to_string() => {
                threads.parse().ok().filter(|it| (1..=super::MOST_THREADS).contains(it))
            }
            _ => None,
        };
        // Another build may have finished before the lock was had.
        let finished = read_finished()?.map(|database| database.manifest().clone());
        Ok(Folder { root: root.to_owned(), work, processes, process, threads, finished, lock })
    }

    pub fn threads(&self) -> Option<usize> {
        self.threads
    }

    /// Keeps the journal if it was written by as many `threads`, and else begins one.
    pub fn prepare(&self, identity: &Identity, threads: usize) -> Result<()> {
        if self.finished.is_some() {
            return Ok(());
        }
        for file in [BLOCKS, INDEX]
            .into_iter()
            .filter(|file| self.process == 0 && self.root.join(file).exists())
        {
            fs::rename(self.root.join(file), self.work.join(file))
                .map_err(|error| cannot("move", &self.root.join(file), error))?;
        }
        if self.threads == Some(threads) {
            return Ok(());
        }
        for path in names(&self.work)?
            .into_iter()
            .filter(|name| name != LOCK && name != PLAN)
            .map(|name| self.work.join(name))
        {
            fs::remove_file(&path).map_err(|error| cannot("remove", &path, error))?;
        }
        let plan = format!(
            "{} {} {threads} {}",
            identity.id(),
            self.processes,
            identity.origin.words.join(" ")
        );
        commit(&self.work.join(PLAN), &[plan.as_bytes()])
    }

    pub fn publish(&self, manifest: &Manifest) -> Result<()> {
        commit(&self.work.join(MANIFEST), &[&manifest.bytes()])?;
        for file in [BLOCKS, INDEX, MANIFEST] {
            let (from, to) = (self.work.join(file), self.root.join(file));
            let synced = File::options().append(true).open(&from).and_then(|file| file.sync_all());
            synced
                .and_then(|()| fs::rename(&from, &to))
                .map_err(|error| cannot("write", &to, error))?;
        }
        Ok(())
    }

    /// Removes the journal of a build that has finished, and those that no process holds.
    pub fn release(self) -> Result<()> {
        // Some systems do not remove a file that is open.
        drop(self.lock);
        for name in names(&self.root)?.iter().filter(|name| is_work(&self.root, name)) {
            let work = self.root.join(name);
            if work == self.work
                || (self.process == 0 && lock(&work).is_ok_and(|lock| lock.is_some()))
            {
                // Two processes may be at it, and what is left does no harm.
                let _ = fs::remove_dir_all(&work);
            }
        }
        Ok(())
    }
}
