//! Every part that the partizan solver has met, as a number, and each player's options from it.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::budget::Budget;
use crate::canonical::Canonical;
use crate::casts::Narrow;
use crate::error::{Error, Result};
use crate::eval::{Evaluator, GO_ON};
use crate::ir::{Nature, Part, Position};
use crate::linear::Form;
use crate::solve::Shortcuts;
use crate::solve::derived::Cover;
use crate::solve::shape::generator::Generator;
use crate::solve::shape::moves::Shapes;
use crate::theory::{Outcome, Player};

/// One part, which no shortcut splits further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    /// 0 for a `Part`. Otherwise one more than a place in `Shortcuts::covers`.
    pub space: u16,
    pub index: u32,
    pub is_negated: bool,
}

pub type Sum = SmallVec<[Node; 2]>;

/// Sums, stored end to end.
#[derive(Default)]
pub struct Options {
    pub nodes: Vec<Node>,
    /// Where each ends in `nodes`.
    pub ends: Vec<usize>,
}

#[derive(Default)]
pub struct Nodes {
    parts: IndexSet<Part, FxBuildHasher>,
    /// By a game and its count of numbers: Left's and Right's.
    generators: FxHashMap<(u64, usize), Rc<[Generator; 2]>>,
    /// Of the parts that have been in a sum that is searched, since those come up again and again.
    kept_options: FxHashMap<(u32, Player), Rc<Options>>,
    pub shortcuts: Shortcuts,
}

impl Node {
    fn of_cover(place: usize, (index, is_negated): Cover, is_exchanged: bool) -> Node {
        Node {
            space: (place + 1).narrow(),
            index,
            is_negated: is_negated != is_exchanged,
        }
    }

    /// Who has this player's part in the node as it is stored.
    fn role(self, player: Player) -> Player {
        if self.is_negated {
            player.opponent()
        } else {
            player
        }
    }

    pub fn is_opposite_of(self, other: Node) -> bool {
        self == Node {
            is_negated: !other.is_negated,
            ..other
        }
    }
}

impl Options {
    pub fn sum(&self, place: usize) -> &[Node] {
        &self.nodes[place.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[place]]
    }

    fn push(&mut self, sum: impl ExactSizeIterator<Item = Node>, budget: &Budget) -> Result<()> {
        budget.grow(&mut self.nodes, sum.len())?;
        self.nodes.extend(sum);
        budget.push(&mut self.ends, self.nodes.len())
    }

    pub fn truncate(&mut self, len: usize) {
        self.ends.truncate(len);
        self.nodes.truncate(self.ends.last().copied().unwrap_or(0));
    }
}

impl Nodes {
    /// As it is stored, which may be the negative of the node.
    pub fn part(&self, node: Node) -> Option<&Part> {
        (node.space == 0).then(|| &self.parts[node.index as usize])
    }

    pub fn count(&self) -> usize {
        self.parts.len()
            + self
                .shortcuts
                .covers
                .iter()
                .map(|covers| covers.count())
                .sum::<usize>()
    }

    /// For a part that is a value, that value as it is stored.
    pub fn given_value(&self, node: Node) -> Option<&Canonical> {
        self.part(node)?.as_value()
    }

    /// For a piece of a covering game.
    pub fn cell_count(&self, node: Node) -> Option<u32> {
        Some(self.shortcuts.covers[usize::from(node.space.checked_sub(1)?)].cell_count(node.index))
    }

    /// A guess at how many moves Left is ahead.
    pub fn lead(&self, node: Node) -> i64 {
        let lead = node.space.checked_sub(1).map_or(0, |place| {
            self.shortcuts.covers[usize::from(place)].lead(node.index)
        });
        lead * node.role(Player::Left).sign()
    }

    pub fn sum_of(&mut self, parts: &[Part], budget: &Budget) -> Result<Sum> {
        Nature::check_sum(parts)?;
        let mut sum = Sum::new();
        for part in parts {
            let is_negated = part.game.negates.is_some();
            let part = if is_negated {
                &part.negated(budget)?
            } else {
                part
            };
            if !part.game.rules.has_objects() {
                sum.push(self.node(part, is_negated, budget)?);
            } else if !self.add_covers(part, is_negated, &mut sum, budget)? {
                for piece in self.shortcuts.reduced(std::slice::from_ref(part), budget)? {
                    if !self.add_covers(&piece, is_negated, &mut sum, budget)? {
                        sum.push(self.node(&piece, is_negated, budget)?);
                    }
                }
            }
        }
        Ok(sum)
    }

    /// False unless the part fits a bit mask.
    fn add_covers(
        &mut self,
        part: &Part,
        is_negated: bool,
        sum: &mut Sum,
        budget: &Budget,
    ) -> Result<bool> {
        let Some((place, covers)) = self
            .shortcuts
            .covered(part, budget)?
            .filter(|(place, _)| *place < usize::from(u16::MAX))
        else {
            return Ok(false);
        };
        sum.extend(
            covers
                .into_iter()
                .map(|cover| Node::of_cover(place, cover, is_negated)),
        );
        Ok(true)
    }

    fn node(&mut self, part: &Part, is_negated: bool, budget: &Budget) -> Result<Node> {
        budget.spend(16)?;
        let nature = part.game.nature();
        let index = match self.parts.get_index_of(part) {
            Some(index) => index,
            None if part.game.rules.coins.is_some() && !nature.is_ordinary() => {
                return Err(Error::input(format!(
                    "{part} is a coin, so it may lead only to impartial games with no named ending"
                )));
            }
            None => {
                budget.count_position();
                budget.before_insert(
                    self.parts.len(),
                    self.parts.capacity(),
                    size_of::<Part>() + 32,
                )?;
                self.parts.insert_full(part.clone()).0
            }
        };
        Ok(Node {
            space: 0,
            index: index.narrow(),
            is_negated: is_negated && nature.is_partizan,
        })
    }

    fn generators(&mut self, part: &Part, budget: &Budget) -> Result<Rc<[Generator; 2]>> {
        let key = (part.game.id, part.fields.len());
        if let Some(known) = self.generators.get(&key) {
            return Ok(known.clone());
        }
        let all = Shapes::of(Rc::new(Form::new(&part.game, part.fields.len(), budget)?)).all;
        Ok(self
            .generators
            .entry(key)
            .or_insert(Rc::new(
                Player::BOTH.map(|player| all.open_to(Some(player))),
            ))
            .clone())
    }

    /// Adds a player's options, some perhaps twice.
    pub fn add_options(
        &mut self,
        node: Node,
        player: Player,
        options: &mut Options,
        budget: &Budget,
    ) -> Result<()> {
        let (first, role) = (options.nodes.len(), node.role(player));
        let Some(part) = self.part(node).cloned() else {
            let place = usize::from(node.space - 1);
            return self.shortcuts.covers[place].each_option(
                node.index,
                role,
                budget,
                &mut |covers| {
                    options.push(
                        covers
                            .iter()
                            .map(|&cover| Node::of_cover(place, cover, node.is_negated)),
                        budget,
                    )
                },
            );
        };
        let _ = self.generators(&part, budget)?[role.index()].each_run(
            &part.fields,
            budget,
            &mut |run: &crate::machine::Run| {
                budget.foresee(run.size())?;
                run.each(|numbers| {
                    options.push(
                        self.sum_of(&run.parts_at(numbers), budget)?.into_iter(),
                        budget,
                    )?;
                    GO_ON
                })
            },
        )?;
        if node.is_negated {
            options.nodes[first..]
                .iter_mut()
                .for_each(|own| *own = self.negated(*own));
        }
        Ok(())
    }

    fn negated(&self, node: Node) -> Node {
        Node {
            is_negated: !node.is_negated
                && self
                    .part(node)
                    .is_none_or(|part| part.game.nature().is_partizan),
            ..node
        }
    }

    fn stored_options(
        &mut self,
        node: Node,
        player: Player,
        keeps: bool,
        budget: &Budget,
    ) -> Result<Rc<Options>> {
        let (key, keeps) = ((node.index, player), keeps && node.space == 0);
        if let Some(known) = self.kept_options.get(&key).filter(|_| keeps) {
            return Ok(known.clone());
        }
        let mut options = Options::default();
        self.add_options(
            Node {
                is_negated: false,
                ..node
            },
            player,
            &mut options,
            budget,
        )?;
        let options = Rc::new(options);
        self.kept_options
            .extend(keeps.then(|| (key, options.clone())));
        Ok(options)
    }

    /// What each of a player's moves makes of a sum. `is_alone` if nothing else is played beside it.
    pub fn options(
        &mut self,
        sum: &[Node],
        player: Player,
        is_alone: bool,
        budget: &Budget,
    ) -> Result<Vec<Sum>> {
        let mut sums = Vec::new();
        for (place, &node) in sum
            .iter()
            .enumerate()
            .filter(|(place, node)| !sum[..*place].ends_with(&[**node]))
        {
            let options =
                self.stored_options(node, node.role(player), !is_alone || sum.len() > 1, budget)?;
            for option in 0..options.ends.len() {
                budget.spend(8 + sum.len() as u64)?;
                let left = options.sum(option).iter().map(|&own| {
                    if node.is_negated {
                        self.negated(own)
                    } else {
                        own
                    }
                });
                let whole = sum[..place]
                    .iter()
                    .copied()
                    .chain(left)
                    .chain(sum[place + 1..].iter().copied())
                    .collect();
                budget.push(&mut sums, self.tidied(whole, budget)?)?;
            }
        }
        Ok(sums)
    }

    /// The same game in any kind of play: sorted, and without the parts that have no move, or coins that are turned twice.
    pub fn tidied(&mut self, mut sum: Sum, budget: &Budget) -> Result<Sum> {
        if sum.len() < 2 {
            return Ok(sum);
        }
        sum.sort_unstable();
        let mut kept = Sum::new();
        for node in sum {
            let is_coin = self
                .part(node)
                .is_some_and(|part| part.game.rules.coins.is_some());
            let mut has_move = |player| {
                self.stored_options(node, player, true, budget)
                    .map(|options| !options.ends.is_empty())
            };
            if is_coin && kept.last() == Some(&node) {
                kept.pop();
            } else if node.space > 0 || has_move(Player::Left)? || has_move(Player::Right)? {
                kept.push(node);
            }
        }
        Ok(kept)
    }

    /// How it goes for a mover who has no move.
    pub fn stuck(
        &self,
        sum: &[Node],
        mover: Player,
        misere: bool,
        budget: &Budget,
    ) -> Result<Outcome> {
        let ending = match sum {
            [node] if let Some(part) = self.part(*node) => Evaluator::for_rules(budget)
                .ending(part)?
                .map(|(ending, _)| ending.outcome(node.role(mover))),
            _ => None,
        };
        Ok(ending.unwrap_or(if misere { Outcome::N } else { Outcome::P }))
    }

    /// A rule may have added a value, which misère play cannot hold.
    pub fn check_misere(&self, sum: &[Node]) -> Result<()> {
        sum.iter()
            .find_map(|&node| self.given_value(node))
            .map_or(Ok(()), |value| Err(Position::value_in_misere(value)))
    }
}
