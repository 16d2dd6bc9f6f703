//! Which models of a mixed unit fight, when some of another kind stand behind its front rank.

use rankfile_kernel::{
    Side,
    board::{Post, UnitArc},
};

use super::{Fighting, Melee, strike};
use crate::{ruleset::Keyword, unit::Member};

impl Melee<'_> {
    /// The models of one member that fight in a clash, given the `share` that the troops would have alone.
    ///
    /// Larger models stand in the second rank, in place of troops who would support. Any others are at the back, so they
    /// support once the troops are too few, and are the first to meet an enemy at the rear. All fill gaps in the fighting rank.
    pub(super) fn share_among_kinds(&self, clash: usize, side: Side, mut share: Fighting, member: Member) -> Fighting {
        let (fighter, contact) = (self.fighter(clash, side), self.clashes[clash].contacts[side]);
        let troops = fighter.regiment();
        let ranks = strike::supporting_ranks(
            self.rules,
            fighter.active_effects(Member::Troops, self.context(clash, side, Member::Troops)),
            fighter.wide,
        );
        let characters: u16 = fighter.living().map(|other| fighter.footprint(other)[0]).sum();
        let mut gaps = contact.models.saturating_sub(share.in_contact + characters);
        let mut room = if contact.arc == UnitArc::Front && !contact.party { contact.models * ranks } else { 0 };
        for (kind, models) in fighter.behind() {
            let own = fighter.body(kind).regiment;
            let files = own.unit().base.fills(troops.unit().base).map_or(1, |[files, _]| files);
            let is_larger = own.unit().base.places_among(troops.unit().base) > 1;
            let is_here = matches!(kind, Member::Guest(guest) if fighter.guests_in[guest] == Some(clash));
            let open = if contact.arc == UnitArc::Rear && !is_larger { gaps + share.in_contact } else { gaps };
            let in_contact = models.min(open.div_ceil(files)) * u16::from(is_here);
            share.in_contact -=
                (in_contact * files).saturating_sub(gaps).min(share.in_contact) * u16::from(open > gaps);
            gaps = gaps.saturating_sub(in_contact * files);
            let open = if is_larger { room.min(contact.models) } else { room.saturating_sub(share.supporting) };
            let supporting = (models - in_contact).min(open.div_ceil(files)) * u16::from(is_here);
            room = room.saturating_sub(supporting * files);
            share.supporting = share.supporting.min(room);
            if kind == member {
                return Fighting { in_contact, supporting, leads: false };
            }
        }
        if matches!(member, Member::Guest(_)) {
            Fighting::default()
        } else {
            Fighting { leads: share.leads && share.in_contact > 0, ..share }
        }
    }

    /// Whether attacks can be aimed at a member. Those who strike from behind the front rank can be struck back at.
    pub(super) fn is_within_reach(&self, clash: usize, side: Side, member: Member) -> bool {
        let placed = self.placed_to_fight(clash, side, member);
        let fighter = self.fighter(clash, side);
        let is_open = fighter.post(member) == Some(Post::Behind) && !fighter.regiment().is(Keyword::Driven);
        placed.in_contact > 0 || placed.supporting > 0 && is_open
    }
}
