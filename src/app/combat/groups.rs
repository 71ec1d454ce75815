//! `/group` and `/rank`, and the same moves from the status card's menu.

use itertools::Itertools;

use crate::{
    app::{
        Answer, Request, Session,
        maps::board::need_no_map,
        questions::{Question, ask, take_draft},
    },
    engine::{Authority, Destination, Move, legal_travel},
    lists::Lean,
    model::{BackRankReason, CombatantId, Rank, Refusal, Viewer},
    refuse,
    view::{Card, Form, FormField, Perspective, Press, QuestionId, cards::status},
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
    pub because: Option<BackRankReason>,
}

impl Request for SetLayout {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        session.need_gm("set all the groups (players have /group join and /group leave)")?;
        need_no_map(session)?;
        let Some(text) = self.0 else { return layout_form(session) };
        let layout = session.names().layout(&text)?;
        session.named.extend(layout.iter().flat_map(|(_, members)| members));
        session.play(Move::Regroup(layout))?;
        session.record(|perspective, events| {
            let groups = status::groups(perspective);
            let title = if groups.is_empty() { "Everyone stands alone" } else { "Groups" };
            Card::new(title).lines(groups).lines(perspective.news(events))
        })
    }
}

impl Request for JoinGroup {
    async fn handle(self, session: &mut Session) -> Answer {
        let movers = session.list(&self.who)?;
        join_group(session, movers, &self.with)
    }
}

impl Request for LeaveGroup {
    async fn handle(self, session: &mut Session) -> Answer {
        let leavers = session.list(&self.0)?;

        leave_group(session, &leavers)
    }
}

impl Request for SetRank {
    async fn handle(self, session: &mut Session) -> Answer {
        if self.because.is_some() && self.rank != Rank::Back {
            refuse!("because: says how the back rank is held. Leave it out for the {} rank.", self.rank);
        }
        let ids = session.own_list(&self.who)?;
        set_rank(session, &ids, self.rank, self.because)?;
        session.record_news("")
    }
}

fn layout_form(session: &Session) -> Answer {
    let fight = session.fight();
    let groups = fight.groups(Viewer::Gm).into_iter().map(|(label, members)| {
        let name = fight.scene.group_names.get(&label).map(|name| format!("{name}: ")).unwrap_or_default();
        format!("{name}{}", members.iter().map(|member| &member.name).joined(" + "))
    });
    let layout = groups.joined("\n");
    if layout.encode_utf16().count() > LONGEST_LAYOUT {
        refuse!("The groups are too long for a form. Use /group join and /group leave, or give layout:.");
    }
    let field = FormField::new("layout", "One group a line; the rest stand alone", "Alice + Ogre\nBob + goblins");
    let fields = vec![FormField { long: true, ..field.holding(layout) }];
    Ok(Form { title: "Mêlée groups".into(), press: Press::Layout, fields }.into())
}

pub(crate) fn join_group(session: &mut Session, movers: Vec<CombatantId>, with: &str) -> Answer {
    need_no_map(session)?;
    let movers = session.naming(movers);

    let hosts = session.list(with)?;
    let groups = hosts.iter().map(|id| session.fight().find(*id).and_then(|host| host.group).ok_or(*id));
    let host = if groups.into_iter().all_equal() { hosts[0] } else { session.names().one(with)? };
    session.travel(movers, Destination::With(host))?;
    session.record_news("")
}

fn leave_group(session: &mut Session, leavers: &[CombatantId]) -> Answer {
    session.travel(leavers.to_vec(), Destination::Alone)?;
    // The same answer whether or not they had hidden company.
    session.record(|perspective, events| match perspective.news(events) {
        news if news.is_empty() => Card::default().line(format!("{}: standing alone", perspective.names_of(leavers))),
        news => Card::default().lines(news),
    })
}

pub(crate) fn set_rank(
    session: &mut Session,
    ids: &[CombatantId],
    rank: Rank,
    because: Option<BackRankReason>,
) -> Result<(), Refusal> {
    session.play(Move::Travel { who: ids.to_vec(), to: Destination::Rank(rank, because) }).map(drop)
}

pub(crate) fn ask_destination(session: &mut Session, movers: Vec<CombatantId>) -> Answer {
    if movers.is_empty() {
        return Err(Refusal::NobodyNamed.into());
    }
    session.need_own(&movers)?;
    need_no_map(session)?;
    let ways = legal_travel(session.fight(), &movers, session.authority()).into_iter();
    let hosts = ways.filter_map(|to| if let Destination::With(host) = to { Some(host) } else { None }).gather();
    ask(session, Question::Destination(movers), hosts)
}

pub(crate) async fn make_move(session: &mut Session, id: QuestionId, to: Destination) -> Answer {
    let Question::Destination(movers) = take_draft(session, id).await?.question else {
        return Err(Refusal::Gone.into());
    };
    let movers = session.naming(movers);
    session.need_own(&movers)?;
    let reply = match to {
        Destination::Alone => leave_group(session, &movers)?,
        _ => session.play(Move::Travel { who: movers, to }).map(|_| session.record_news(""))??,
    };
    Ok(reply.replacing())
}

pub(crate) fn moves(perspective: Perspective, id: QuestionId, movers: &[CombatantId], by: Authority) -> Card {
    let card = Card::new(format!("{}: where to?", perspective.names_of(movers))).lines(status::groups(perspective));
    legal_travel(perspective.fight, movers, by).into_iter().fold(card, |card, to| match to {
        Destination::Alone => card.button("Stand alone", Press::Alone(id)),
        Destination::Together => card.button("A new group", Press::Together(id)),
        Destination::Rank(rank, _) => card.button(format!("To the {rank} rank"), Press::ToRank(id, rank)),
        Destination::With(_) | Destination::Squares(_) => card,
    })
}
