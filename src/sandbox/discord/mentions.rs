//! Whom a message mentions, given its content and its `allowed_mentions`. Embeds mention nobody.

use std::collections::HashMap;

use itertools::Itertools;
use serde::Deserialize;

use super::{Refusal, history::Sender};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AllowedMentions {
    parse: Vec<Class>,
    users: Vec<String>,
    roles: Vec<String>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Class {
    Users,
    Roles,
    Everyone,
}

impl AllowedMentions {
    /// What Discord assumes when a request doesn't say.
    pub fn implied(sender: Sender) -> Self {
        let parse = match sender {
            Sender::Interaction => vec![Class::Users],
            Sender::Channel => vec![Class::Users, Class::Roles, Class::Everyone],
        };
        Self { parse, ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        for (class, listed) in [(Class::Users, &self.users), (Class::Roles, &self.roles)] {
            if listed.len() > 100 || !listed.is_empty() && self.parse.contains(&class) {
                return Err(Refusal::invalid("allowed_mentions lists over 100 ids, or ids of a kind that it parses"));
            }
        }
        Ok(())
    }

    pub fn mentioned(&self, content: &str, names: &HashMap<u64, String>) -> Vec<String> {
        let allows = |class, listed: &[String], id| self.parse.contains(&class) || listed.iter().any(|it| it == id);
        let tagged = content.split("<@").skip(1).filter_map(|rest| {
            let (tag, _) = rest.split_once('>')?;
            let id = tag.trim_start_matches(['!', '&']);
            let name = names.get(&id.parse().ok()?).map_or("unknown-user", String::as_str);
            if tag.starts_with('&') {
                allows(Class::Roles, &self.roles, id).then_some("a role")
            } else {
                allows(Class::Users, &self.users, id).then_some(name)
            }
        });
        let crowds = ["@everyone", "@here"]
            .into_iter()
            .filter(|crowd| self.parse.contains(&Class::Everyone) && content.contains(crowd))
            .map(|crowd| &crowd[1..]);
        tagged.chain(crowds).unique().map(str::to_owned).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mentioned(allowed: AllowedMentions) -> Vec<String> {
        let names = HashMap::from([(1, "ann".to_owned()), (2, "ted".to_owned())]);
        allowed.mentioned("<@1> <@!2> <@1> <@&3> <@x> @everyone", &names)
    }

    #[test]
    fn the_default_depends_on_the_route() {
        assert_eq!(mentioned(AllowedMentions::implied(Sender::Interaction)), ["ann", "ted"]);
        assert_eq!(mentioned(AllowedMentions::implied(Sender::Channel)), ["ann", "ted", "a role", "everyone"]);
    }

    #[test]
    fn a_list_allows_only_those_on_it() {
        assert_eq!(mentioned(AllowedMentions { users: vec!["2".into()], ..Default::default() }), ["ted"]);
        assert!(mentioned(AllowedMentions::default()).is_empty());
    }
}
