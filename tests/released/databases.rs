//! The module `db`.

use grundy::db::{self, Database, Summary};
use grundy::{Algorithm, Options, Result, Solver};

use crate::borrowing::Local;

#[test]
fn a_database_is_built_and_read() -> Result<()> {
    let (folder, game) = (tempfile::tempdir().unwrap(), Local::new("", 4));
    let summary: Summary = db::build(&game, "stones", folder.path(), &Options::new())?;
    let Summary { positions, wins, losses, draws, longest_win, bytes, .. } = summary;
    assert_eq!(([positions, wins, losses, draws], longest_win), ([5_u64, 3, 2, 0], Some(3_u64)));
    assert!(bytes > 0_u64);
    let database = Database::open(folder.path())?;
    database.verify()?;
    assert_eq!((database.rules(), database.summary()), ("stones".to_owned(), summary));
    let mut solver = Solver::new(&game, Options::new()).database(&database, "stones")?;
    drop(database);
    assert_eq!(solver.solve()?.algorithm(), Algorithm::Database);
    Ok(())
}
