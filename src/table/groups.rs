//! `/group` and `/rank`, and the same moves from the status card's menu.

use itertools::Itertools;
use strum::IntoEnumIterator;

use super::{Answer, Request, Seat, drafts::Question};
use crate::{
    fight::{Because, Id, Rank, Refusal, Viewer},
    refuse,
    view::{Card, DraftId, Field, Form, Press, Sight, status},
};

/// The most that a form's field holds.
const LONGEST_LAYOUT: usize = 4000;

pub struct SetLayout(pub Option<String>);

pub struct JoinGroup {
    pub who: String,
    pub with: String,
}

pub struct LeaveGroup(pub String);

pub struct SetRank {
    pub who: String,
    pub rank: Rank,
    pub because: Option<Because>,
}

/// A button under "where to?".
pub(super) enum Move {
    Alone,
    Together,
    To(Rank),
}

impl Request for SetLayout {
    async fn play(self, seat: &mut Seat) -> Answer {
        seat.need_fight()?;
        seat.need_gm("set all the groups (players have /group join and /group leave)")?;
        seat.need_no_map()?;
        let Some(text) = self.0 else { return seat.layout_form() };
        let layout = seat.roll_call().layout(&text)?;
        seat.named.extend(layout.iter().flat_map(|(_, members)| members));
        let movers = seat.play.fight.arrange(layout, &mut seat.play.events)?;
        seat.play.moved(&movers)?;
        seat.record(|sight, events| {
            let groups = status::groups(sight);
            let title = if groups.is_empty() { "Everyone stands alone" } else { "Groups" };
            Card::new(title).lines(groups).lines(sight.news(events))
        })
    }
}

impl Request for JoinGroup {
    async fn play(self, seat: &mut Seat) -> Answer {
        let movers = seat.list(&self.who)?;
        seat.join_group(movers, &self.with)
    }
}

impl Request for LeaveGroup {
    async fn play(self, seat: &mut Seat) -> Answer {
        let leavers = seat.own_list(&self.0)?;
        seat.leave_group(&leavers)
    }
}

impl Request for SetRank {
    async fn play(self, seat: &mut Seat) -> Answer {
        let ids = seat.own_list(&self.who)?;
        seat.set_rank(&ids, self.rank, self.because)?;
        seat.record_news("")
    }
}

impl Seat {
    fn layout_form(&self) -> Answer {
        let fight = self.fight();
        let mut groups = fight.groups(Viewer::Gm).into_iter().map(|(label, members)| {
            let name = fight.scene.group_names.get(&label).map(|name| format!("{name}: ")).unwrap_or_default();
            format!("{name}{}", members.iter().map(|member| &member.name).join(" + "))
        });
        let layout = groups.join("\n");
        if layout.encode_utf16().count() > LONGEST_LAYOUT {
            refuse!("The groups are too long for a form. Use /group join and /group leave, or give layout:.");
        }
        let field = Field::new("layout", "One group a line; the rest stand alone", "Alice + Ogre\nBob + goblins");
        let fields = vec![Field { long: true, ..field.holding(layout) }];
        Ok(Form { title: "Mêlée groups".into(), press: Press::Layout, fields }.into())
    }

    pub(super) fn join_group(&mut self, movers: Vec<Id>, with: &str) -> Answer {
        self.need_no_map()?;
        let movers = self.naming(movers);
        self.need_own(&movers)?;
        let hosts = self.list(with)?;
        let groups = hosts.iter().map(|id| self.fight().find(*id).and_then(|host| host.group).ok_or(*id));
        let host = if groups.into_iter().all_equal() { hosts[0] } else { self.roll_call().one(with)? };
        let name = self.fight().get(host)?.name.clone();
        if self.fight().get(host)?.standing.rank == Rank::Back && self.need_own(&[host]).is_err() {
            refuse!("{name} is in the back rank, where nobody can close with them. Ask the GM.");
        }
        let moved = self.play.fight.engage(&movers, host, &mut self.play.events)?;
        if moved.is_empty() {
            refuse!("They are with {name} already, so nothing changed.");
        }
        self.play.moved(&moved)?;
        self.record_news("")
    }

    fn leave_group(&mut self, leavers: &[Id]) -> Answer {
        self.need_no_map()?;
        let moved = self.play.fight.disengage(leavers, &mut self.play.events)?;
        self.play.moved(&moved)?;
        // The same answer whether or not they had hidden company.
        self.record(|sight, events| match sight.news(events) {
            news if news.is_empty() => Card::default().line(format!("{}: standing alone", sight.names_of(leavers))),
            news => Card::default().lines(news),
        })
    }

    pub(super) fn set_rank(&mut self, ids: &[Id], rank: Rank, because: Option<Because>) -> Result<(), Refusal> {
        self.need_no_map()?;
        let grouped = |id: &Id| rank == Rank::Back && self.fight().find(*id).is_some_and(|c| c.group.is_some());
        let (leavers, decree) = (ids.iter().copied().filter(grouped).collect_vec(), self.is_gm());
        ids.iter().try_for_each(|id| self.play.fight.set_rank(*id, rank, because, decree, &mut self.play.events))?;
        self.play.moved(&leavers)
    }

    pub(super) fn ask_destination(&mut self, movers: Vec<Id>) -> Answer {
        if movers.is_empty() {
            return Err(Refusal::NobodyNamed.into());
        }
        self.need_own(&movers)?;
        let hosts = self.sight(true).living().map(|c| c.id).filter(|id| !movers.contains(id)).collect();
        self.ask(Question::Destination(movers), hosts)
    }

    pub(super) async fn make_move(&mut self, id: DraftId, chosen: Move) -> Answer {
        let Question::Destination(movers) = self.take_draft(id).await?.question else {
            return Err(Refusal::Gone.into());
        };
        let movers = self.naming(movers);
        self.need_own(&movers)?;
        self.need_no_map()?;
        let reply = match chosen {
            Move::Alone => self.leave_group(&movers)?,
            Move::Together => {
                let mut moved = self.play.fight.disengage(&movers, &mut self.play.events)?;
                moved.extend(self.play.fight.engage(&movers, movers[0], &mut self.play.events)?);
                self.play.moved(&moved)?;
                self.record_news("")?
            }
            Move::To(rank) => self.set_rank(&movers, rank, None).map(|()| self.record_news(""))??,
        };
        Ok(reply.replacing())
    }
}

pub(super) fn moves(sight: Sight, id: DraftId, movers: &[Id]) -> Card {
    let card = Card::new(format!("{}: where to?", sight.names_of(movers))).lines(status::groups(sight));
    let card =
        card.button("Stand alone", Press::Alone(id)).button_if(movers.len() > 1, "A new group", Press::Together(id));
    Rank::iter().fold(card, |card, rank| card.button(format!("To the {rank} rank"), Press::ToRank(id, rank)))
}
