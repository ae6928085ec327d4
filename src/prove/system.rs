//! What a proof is about: positions of one shape, and their moves as relations.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Samples, beyond};
use crate::casts::Narrow;
use crate::error::Result;
use crate::ir::{Instance, Part, Sequence};
use crate::linear::{Cond, Move, Piece, Term, Var};

/// One part in normal play, or a fixed list of parts in misère play.
#[derive(Clone)]
pub struct Subject {
    /// Each part's game, and how many numbers it has.
    pub parts: SmallVec<[(Rc<Instance>, usize); 1]>,
    pub misere: bool,
}

/// The position's numbers are the variables `0..arity`, part after part.
#[derive(Clone)]
pub struct System {
    pub subject: Subject,
    pub arity: usize,
    pub legal: Cond,
    pub moves: Vec<SystemMove>,
    /// Where a rule may fail.
    pub faults: Cond,
    /// What a statement has added to `legal`. No move leaves it.
    pub region: Cond,
    /// The names of the last numbers, if they are the game's parameters, which no move changes.
    pub parameters: Vec<String>,
}

#[derive(Clone)]
pub struct SystemMove {
    pub part: usize,
    /// Its target is what that one part becomes.
    pub local: Move,
    /// The whole new position.
    pub target: Vec<Piece>,
}

impl Subject {
    pub fn of(pieces: &[Piece], misere: bool) -> Subject {
        Subject {
            parts: pieces
                .iter()
                .map(|piece| (piece.game.clone(), piece.fields.len()))
                .collect(),
            misere,
        }
    }

    pub fn of_parts(parts: &[Part], misere: bool) -> Subject {
        Subject {
            parts: parts
                .iter()
                .map(|part| (part.game.clone(), part.fields.len()))
                .collect(),
            misere,
        }
    }

    /// The subjects that a position's value depends on.
    pub fn within(pieces: &[Piece], misere: bool) -> Vec<Subject> {
        pieces
            .chunks(if misere { pieces.len().max(1) } else { 1 })
            .map(|group| Subject::of(group, misere))
            .collect()
    }

    pub fn arity(&self) -> usize {
        self.parts.iter().map(|(_, arity)| arity).sum()
    }

    /// The position with these terms as its numbers.
    pub fn pieces_at(&self, terms: impl IntoIterator<Item = Term>) -> Vec<Piece> {
        let mut terms = terms.into_iter();
        self.parts
            .iter()
            .map(|(game, arity)| Piece {
                game: game.clone(),
                fields: terms.by_ref().take(*arity).collect(),
            })
            .collect()
    }

    pub fn pieces(&self) -> Vec<Piece> {
        self.pieces_at((0..).map(Term::var))
    }

    pub fn parts_at(&self, mut numbers: &[i64]) -> SmallVec<[Part; 1]> {
        let part = |(game, arity): &(Rc<Instance>, usize)| {
            Part::new(game, numbers.split_off(..*arity).unwrap_or_default())
        };
        self.parts.iter().map(part).collect()
    }

    /// The game, if the subject is a single pile.
    pub fn one_pile(&self) -> Option<&Rc<Instance>> {
        match &self.parts[..] {
            [(game, ..=2)] if game.rules.is_one_pile() && game.rules.layout.is_numeric() => {
                Some(game)
            }
            _ => None,
        }
    }

    /// Whether it is the stand-in for a partizan game, whose last number is the turn.
    pub fn has_turn(&self) -> bool {
        self.parts.iter().any(|(game, _)| game.rules.has_turn())
    }

    pub fn is_stand_in(&self) -> bool {
        self.parts
            .iter()
            .any(|(game, _)| game.rules.stands_for.is_some())
    }

    pub fn names(&self) -> Vec<String> {
        let suffix = |index: usize| {
            if self.parts.len() > 1 {
                (index + 1).to_string()
            } else {
                String::new()
            }
        };
        let names = |(index, (game, arity)): (usize, &(Rc<Instance>, usize))| {
            game.rules
                .field_names(*arity)
                .into_iter()
                .map(move |name| name + &suffix(index))
        };
        self.parts.iter().enumerate().flat_map(names).collect()
    }

    fn key(&self) -> impl Iterator<Item = (u64, usize)> {
        self.parts.iter().map(|(game, arity)| (game.id, *arity))
    }
}

impl PartialEq for Subject {
    fn eq(&self, other: &Subject) -> bool {
        self.misere == other.misere && self.key().eq(other.key())
    }
}

impl Eq for Subject {}

impl Hash for Subject {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().for_each(|part| part.hash(state));
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names = self.names().into_iter();
        let mut parts = self
            .parts
            .iter()
            .map(|(game, arity)| format!("{game}({})", names.by_ref().take(*arity).join(", ")));
        match self.misere && !self.parts.iter().all(|(game, _)| game.rules.misere) {
            true => write!(f, "misere({})", parts.join(" + ")),
            false => write!(f, "{}", parts.join(" + ")),
        }
    }
}

impl System {
    pub fn new(subject: &Subject, samples: &mut dyn Samples) -> Result<System> {
        let (arity, pieces) = (subject.arity(), subject.pieces());
        let mut legal = pieces.iter().map(Piece::is_natural).collect_vec();
        let (mut moves, mut faults, mut offset) = (Vec::new(), Vec::new(), 0);
        for (index, (game, own)) in subject.parts.iter().enumerate() {
            if !game.rules.layout.is_numeric() {
                return Err(beyond(format!(
                    "the positions of `{game}` are not numbers to reason about"
                )));
            }
            if game.rules.coins.is_some() && subject.misere && subject.parts.len() > 1 {
                return Err(beyond(format!(
                    "in misère play, the heads of `{game}` cancel in a way that the prover does not follow"
                )));
            }
            let form = samples.form(game, *own)?;
            if let Some(opaque) = form.opaque.first() {
                return Err(beyond(format!(
                    "`{}` in the rules of `{game}` is beyond the prover",
                    opaque.span.one_line()
                )));
            }
            let is_irregular = |cond: &Cond| {
                cond.any_cond(&mut |inner| {
                    matches!(inner, Cond::In(_, Sequence::Primes | Sequence::Squares))
                })
            };
            if let Some(irregular) = form
                .moves
                .iter()
                .find(|each| each.conditions().any(is_irregular))
            {
                let clause = game.rules.clauses[irregular.clause].span.one_line();
                return Err(beyond(format!(
                    "`{clause}` in the rules of `{game}` uses primes or squares, which are beyond \
                     the prover"
                )));
            }
            let shift = |var: Var| {
                Some(Term::var(
                    var + if (var as usize) < *own {
                        offset
                    } else {
                        arity.narrow::<Var>()
                    },
                ))
            };
            let own_legal = form
                .legal
                .as_ref()
                .ok_or_else(|| beyond(format!("a `require` of `{game}` is beyond the prover")))?;
            legal.push(own_legal.substitute(&shift));
            for local in form.moves.iter().map(|each| each.substitute(&shift)) {
                let Some(result) = &local.target else {
                    faults.push(Cond::exists(local.vars.clone(), Cond::all(local.guards)));
                    continue;
                };
                if subject.misere && result.len() > 1 {
                    return Err(beyond(format!(
                        "`{game}` splits, and misère play of ever more piles is beyond the prover"
                    )));
                }
                let target = [&pieces[..index], result, &pieces[index + 1..]].concat();
                moves.push(SystemMove {
                    part: index,
                    local,
                    target,
                });
            }
            offset += (*own).narrow::<Var>();
        }
        Ok(System {
            subject: subject.clone(),
            arity,
            legal: Cond::all(legal),
            moves,
            faults: Cond::any(faults),
            region: Cond::Const(true),
            parameters: Vec::new(),
        })
    }

    pub fn vars(&self) -> Vec<Var> {
        (0..self.arity.narrow::<Var>()).collect()
    }

    /// That some move exists whose target meets a condition.
    pub fn some_move(&self, cond: impl Fn(&SystemMove) -> Cond) -> Cond {
        Cond::any(self.moves.iter().map(|each| each.is_possible(cond(each))))
    }

    pub fn is_terminal(&self) -> Cond {
        !self.some_move(|_| Cond::Const(true))
    }

    /// Each part of a target that is a position of this same subject, as its numbers.
    pub fn own_targets(&self, linear_move: &SystemMove) -> Vec<Vec<Term>> {
        self.own_parts(&linear_move.target)
    }

    pub fn own_parts(&self, target: &[Piece]) -> Vec<Vec<Term>> {
        let size = if self.subject.misere {
            target.len().max(1)
        } else {
            1
        };
        let own = target
            .chunks(size)
            .filter(|group| Subject::of(group, self.subject.misere) == self.subject);
        own.map(|group| {
            group
                .iter()
                .flat_map(|piece| piece.fields.clone())
                .collect()
        })
        .collect()
    }

    /// Whether a move leaves a sum, whose outcome depends on its parts' values.
    pub fn needs_values(&self) -> bool {
        let is_own_sum =
            |each: &SystemMove| each.target.len() > 1 && !self.own_targets(each).is_empty();
        !self.subject.misere && self.moves.iter().any(is_own_sum)
    }

    /// The other subjects that moves lead to, and whether each one's values are needed.
    pub fn dependencies(&self, values: bool) -> Vec<(Subject, bool)> {
        let misere = self.subject.misere;
        let of_move = |each: &SystemMove| {
            let values = values || !misere && each.target.len() > 1;
            Subject::within(&each.target, misere)
                .into_iter()
                .map(move |subject| (subject, values))
        };
        self.moves
            .iter()
            .flat_map(of_move)
            .filter(|(subject, _)| *subject != self.subject)
            .unique()
            .collect()
    }

    /// Every condition and term of the rules, for choosing digits.
    pub fn conditions(&self) -> Vec<Cond> {
        let of_move = |each: &SystemMove| {
            let terms = each.local.target_terms().cloned().map(Cond::Zero);
            each.local.conditions().cloned().chain(terms).collect_vec()
        };
        self.moves
            .iter()
            .flat_map(of_move)
            .chain([self.legal.clone(), self.faults.clone()])
            .collect()
    }
}

impl SystemMove {
    pub fn applies(&self) -> Cond {
        Cond::all(self.local.conditions().cloned())
    }

    /// That it can be played in such a way that `cond` holds.
    pub fn is_possible(&self, cond: Cond) -> Cond {
        Cond::exists(self.local.vars.clone(), Cond::all([self.applies(), cond]))
    }
}
