//! How bold a scripted player is.

#[derive(Clone, Copy, Debug)]
pub struct Temper {
    /// The chances below which it will not charge: of reaching, of winning alone, and of winning with a friend's help.
    pub min_reach: f64,
    pub min_win: f64,
    pub min_win_with_help: f64,
    /// In place of `min_win` in Battlesystem, where many melees are drawn.
    pub min_win_of_a_melee: f64,
    /// The chance of losing above which it keeps out of an enemy's reach, and that above which it runs from a charge.
    pub danger: f64,
    pub hopeless: f64,
    pub advances: bool,
    /// Its missile troops stand still while they have a shot. Machines always do.
    pub stops_to_shoot: bool,
}

const NEVER: f64 = 2.0;

impl Temper {
    pub const USUAL: Self = Self {
        min_reach: 0.4,
        min_win: 0.5,
        min_win_with_help: 0.15,
        min_win_of_a_melee: 0.45,
        danger: 0.65,
        hopeless: 0.9,
        advances: true,
        stops_to_shoot: true,
    };
    pub const BOLD: Self = Self {
        min_reach: 0.27,
        min_win: 0.3,
        min_win_with_help: 0.0,
        min_win_of_a_melee: 0.3,
        danger: NEVER,
        hopeless: NEVER,
        stops_to_shoot: false,
        ..Self::USUAL
    };
    pub const STILL: Self = Self { min_reach: 0.55, hopeless: NEVER, advances: false, ..Self::USUAL };
    pub const WARY: Self = Self {
        min_reach: 0.55,
        min_win: 0.75,
        min_win_with_help: 0.4,
        min_win_of_a_melee: 0.7,
        danger: 0.5,
        hopeless: 0.55,
        ..Self::USUAL
    };
}
