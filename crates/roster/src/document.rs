//! One file, and what kind it is.

use crate::{
    Error,
    xml::{Element, Tree},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileKind {
    GameSystem,
    Catalogue,
    Roster,
    /// With its root tag.
    Other(String),
}

/// What a file's root tag says. A game system is its own game system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub kind: FileKind,
    pub id: String,
    pub name: String,
    pub game_system_id: String,
    pub game_system_name: String,
    /// It only holds what other catalogues link to.
    pub is_a_library: bool,
}

impl Header {
    fn of(root: Element) -> Self {
        let kind = match root.tag() {
            "gameSystem" => FileKind::GameSystem,
            "catalogue" => FileKind::Catalogue,
            "roster" => FileKind::Roster,
            other => FileKind::Other(other.into()),
        };
        let is_system = kind == FileKind::GameSystem;
        Self {
            kind,
            id: root.get("id").into(),
            name: root.get("name").into(),
            is_a_library: root.get("library") == "true",
            game_system_id: root.get(if is_system { "id" } else { "gameSystemId" }).into(),
            game_system_name: root.get(if is_system { "name" } else { "gameSystemName" }).into(),
        }
    }
}

/// Reads only as far as the root tag, so the start of a file is enough.
///
/// # Errors
/// If the text does not start as XML does.
pub fn header(xml: &str) -> Result<Header, Error> {
    Ok(Header::of(Tree::parse_root(xml)?.root()))
}

/// A parsed catalogue or game system.
#[derive(Clone, Debug)]
pub struct Document {
    header: Header,
    pub(crate) tree: Tree,
}

impl Document {
    /// # Errors
    /// If the XML is broken or too large, or is neither a catalogue nor a game system.
    pub fn parse(xml: &str) -> Result<Self, Error> {
        let tree = Tree::parse(xml)?;
        let header = Header::of(tree.root());
        match header.kind {
            FileKind::Catalogue | FileKind::GameSystem => Ok(Self { header, tree }),
            _ => Err(Error::at(tree.root().offset(), "this is neither a catalogue nor a game system")),
        }
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The id and the name of each catalogue that it links to.
    pub fn linked_catalogues(&self) -> Vec<(String, String)> {
        let links = self.tree.root().members_called("catalogueLink");
        links.map(|link| (link.get("targetId").into(), link.get("name").into())).collect()
    }
}
