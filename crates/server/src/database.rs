//! The database. Each change is one transaction, which is on the disk before it returns.

use std::{path::Path, sync::Mutex, time::Duration};

use rankfile_app::{Fault, FaultKind, Kept, Listed, Shelf, Store, Terms, session::locked};
use rankfile_kernel::{Source, game::Entry};
use rankfile_rules::Record;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Transaction, params};
use serde::Serialize;

/// Each takes the schema one version on. None is ever changed: a new one is added.
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE games (
        id TEXT PRIMARY KEY, head TEXT NOT NULL, terms TEXT NOT NULL, version INTEGER NOT NULL,
        title TEXT NOT NULL, rules TEXT NOT NULL, standing TEXT NOT NULL, is_over INTEGER NOT NULL, played INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE entries (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, number INTEGER NOT NULL, entry TEXT NOT NULL,
        PRIMARY KEY (game, number)
    ) STRICT;
    CREATE TABLE kept (kind TEXT NOT NULL, name TEXT NOT NULL, rules TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (kind, name)) STRICT;
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
"];

/// A fault, as a type that the database's own errors can be turned into.
struct Failure(Fault);

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self(fault)
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        Self(match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
                Fault::new(FaultKind::Full, format!("cannot save it, and the disk may be full: {error}"))
                    .with_help("nothing has changed; make some room and try again")
            }
            Some(ErrorCode::DatabaseBusy) => Fault::failed("another `rankfile serve` is using it")
                .with_help("use that one, or give this one its own --data"),
            _ => Fault::failed(format!("cannot use the database: {error}")),
        })
    }
}

pub struct Database(Mutex<Connection>);

fn json(value: &impl Serialize) -> Result<String, Fault> {
    serde_json::to_string(value).map_err(|error| Fault::failed(error.to_string()))
}

fn append(database: &Transaction, id: &str, kept: usize, entries: &[Entry]) -> Result<(), Failure> {
    database.execute("DELETE FROM entries WHERE game = ? AND number >= ?", params![id, kept as i64])?;
    for (entry, number) in entries.iter().zip(kept as i64..) {
        database.prepare_cached("INSERT INTO entries VALUES (?, ?, ?)")?.execute(params![id, number, json(entry)?])?;
    }
    Ok(())
}

impl Database {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        Ok(Self::connect(path)?)
    }

    fn connect(path: &Path) -> Result<Self, Failure> {
        let folder = std::fs::create_dir_all(path.parent().unwrap_or(path));
        folder.map_err(|error| {
            Fault::failed(format!("cannot make its folder: {}", error.kind())).with_help("name another with --data")
        })?;
        let database = Connection::open(path)?;
        database.busy_timeout(Duration::from_millis(500))?;
        // Games are held in memory too, so a second server must not write beside this one.
        database
            .execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")?;
        let version = database.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
        if version > MIGRATIONS.len() {
            let why = format!("its schema is version {version}, and this rankfile knows up to {}", MIGRATIONS.len());
            return Err(Fault::failed(why).with_help("use a newer rankfile; the file has not been touched").into());
        }
        database.execute_batch("PRAGMA journal_mode = WAL; BEGIN EXCLUSIVE; COMMIT;")?;
        let store = Self(database.into());
        store.change(|database| {
            for (migration, reached) in MIGRATIONS.iter().zip(1..).skip(version) {
                database.execute_batch(migration)?;
                database.pragma_update(None, "user_version", reached)?;
            }
            Ok(())
        })?;
        Ok(store)
    }

    fn change<T>(&self, change: impl FnOnce(&Transaction) -> Result<T, Failure>) -> Result<T, Fault> {
        self.with(|database| {
            let transaction = database.transaction()?;
            let result = change(&transaction)?;
            Ok(transaction.commit().map(|()| result)?)
        })
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T, Failure>) -> Result<T, Fault> {
        Ok(work(&mut locked(&self.0))?)
    }

    /// It is made once, so that the host's link outlasts a restart.
    pub fn host_key(&self, new_key: &str) -> Result<String, Fault> {
        self.change(|database| {
            database.execute("INSERT OR IGNORE INTO settings VALUES ('host key', ?)", [new_key])?;
            Ok(database.query_row("SELECT value FROM settings WHERE name = 'host key'", [], |row| row.get(0))?)
        })
    }
}

impl Store for Database {
    fn add_game(&self, listed: &Listed, record: &Record, terms: &Terms) -> Result<(), Fault> {
        let Listed { id, title, rules, standing, is_over, .. } = listed;
        let head = json(&record.up_to(0))?;
        self.change(|database| {
            let values = params![id, head, json(terms)?, title, rules, standing, is_over];
            database.execute("INSERT INTO games VALUES (?, ?, ?, 1, ?, ?, ?, ?, unixepoch())", values)?;
            append(database, id, 0, &record.log)
        })
    }

    fn amend_game(&self, listed: &Listed, version: u32, kept: usize, entries: &[Entry]) -> Result<(), Fault> {
        self.change(|database| {
            let update = "UPDATE games SET version = ?, standing = ?, is_over = ?, played = unixepoch() WHERE id = ?";
            match database.execute(update, params![version, listed.standing, listed.is_over, listed.id])? {
                0 => Err(Fault::new(FaultKind::NotFound, "this game has been deleted").into()),
                _ => append(database, &listed.id, kept, entries),
            }
        })
    }

    fn game(&self, id: &str) -> Result<Option<(Record, Terms, u32)>, Fault> {
        let stored = self.with(|database| {
            let row =
                database.query_row("SELECT head, terms, version FROM games WHERE id = ?", [id], |row| row.try_into());
            let Some((head, terms, version)): Option<(String, String, u32)> = row.optional()? else { return Ok(None) };
            let mut query = database.prepare("SELECT entry FROM entries WHERE game = ? ORDER BY number")?;
            let entries = query.query_map([id], |row| row.get(0))?.collect::<Result<Vec<String>, _>>()?;
            Ok(Some((head, terms, version, entries)))
        })?;
        let Some((head, terms, version, entries)) = stored else { return Ok(None) };
        let damaged = |error: serde_json::Error| Fault::failed(format!("this game is damaged: {error}"));
        let mut record = Record::read(&Source::new("the saved game", head))?;
        record.log =
            entries.iter().map(|entry| serde_json::from_str(entry)).collect::<Result<_, _>>().map_err(damaged)?;
        Ok(Some((record, serde_json::from_str(&terms).map_err(damaged)?, version)))
    }

    fn games(&self) -> Result<Vec<Listed>, Fault> {
        self.with(|database| {
            let mut query = database.prepare(
                "SELECT id, title, rules, standing, is_over, played FROM games ORDER BY played DESC, rowid DESC",
            )?;
            let rows = query.query_map([], |row| {
                let (id, title, rules, standing, is_over, played) = row.try_into()?;
                Ok(Listed { id, title, rules, standing, is_over, played })
            });
            Ok(rows?.collect::<Result<_, _>>()?)
        })
    }

    fn delete_game(&self, id: &str) -> Result<(), Fault> {
        self.change(|database| Ok(database.execute("DELETE FROM games WHERE id = ?", [id]).map(drop)?))
    }

    fn kept(&self, shelf: Shelf) -> Result<Vec<Kept>, Fault> {
        self.with(|database| {
            let mut query = database.prepare("SELECT name, rules, text FROM kept WHERE kind = ? ORDER BY name")?;
            let rows = query
                .query_map([key_of(shelf)], |row| row.try_into().map(|(name, rules, text)| Kept { name, rules, text }));
            Ok(rows?.collect::<Result<_, _>>()?)
        })
    }

    fn keep(&self, shelf: Shelf, Kept { name, rules, text }: &Kept) -> Result<(), Fault> {
        let insert = "INSERT OR REPLACE INTO kept VALUES (?, ?, ?, ?)";
        self.change(|database| Ok(database.execute(insert, [key_of(shelf), name, rules, text]).map(drop)?))
    }

    fn discard(&self, shelf: Shelf, name: &str) -> Result<(), Fault> {
        self.change(|database| {
            Ok(database.execute("DELETE FROM kept WHERE kind = ? AND name = ?", [key_of(shelf), name]).map(drop)?)
        })
    }
}

fn key_of(shelf: Shelf) -> &'static str {
    match shelf {
        Shelf::Army => "army",
        Shelf::HouseRules => "house rules",
        Shelf::Catalogue => "catalogue",
        Shelf::Throw => "throw",
    }
}
