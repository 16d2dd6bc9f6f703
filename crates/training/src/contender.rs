//! One side of a match: a player, perhaps with another model or another effort.

use std::{path::Path, sync::Arc};

use rankfile_players::{Effort, OddsCache, Player, PlayerKind, Search, evaluation::Model};

use crate::{Outcome, train::read_model};

pub struct Contender {
    kind: PlayerKind,
    effort: Effort,
    model: Option<Arc<Model>>,
}

impl Contender {
    /// A player's name, and then any changes: `search:1,model=FILE,charge_samples=40`.
    pub fn read(text: &str) -> Outcome<Self> {
        let mut parts = text.split(',');
        let name = parts.next().unwrap_or_default();
        let kind = if name == "practice" { PlayerKind::Search(1) } else { name.parse()? };
        let level = if let PlayerKind::Search(level) = kind { level } else { 1 };
        let effort =
            if name == "practice" { Effort { whim: 0.0, ..Effort::PRACTICE } } else { Effort::of_level(level) };
        let (mut effort, mut model) = (serde_json::to_value(effort)?, None);
        for change in parts {
            match change.split_once('=').ok_or_else(|| format!("`{change}` lacks `=`"))? {
                ("model", file) => model = Some(read_model(Path::new(file))?.into()),
                (field, value) => {
                    *effort.get_mut(field).ok_or_else(|| format!("an effort has no `{field}`"))? = value.parse()?
                }
            }
        }
        Ok(Self { kind, effort: serde_json::from_value(effort)?, model })
    }

    pub fn model(&self) -> Option<Arc<Model>> {
        self.model.clone()
    }

    pub fn seat(&self, seed: u64, odds_cache: &Arc<OddsCache>) -> Box<dyn Player> {
        match self.kind {
            PlayerKind::Search(_) => Box::new(Search::new(self.effort, self.model(), seed, odds_cache.clone())),
            kind => kind.seat_with(seed, odds_cache),
        }
    }
}
