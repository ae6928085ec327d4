//! Covering a region with a few cells, in each of which one move, with amounts that change evenly, does what is asked.
//!
//! The least point that is left starts the next cell. Its strides are fitted on samples, and then proved.

use std::cmp::Reverse;

use itertools::Itertools;

use super::cells::{Cell, Chart, moved};
use super::notebook::{Notebook, no_argument};
use crate::answer::Ground;
use crate::casts::{Narrow, ToIndex, Truncate};
use crate::error::Result;
use crate::linear::{Cond, Loop, Move, Nest, Term, Var};
use crate::prove::fact::{Facts, with_digits};

pub const MOST_DIMENSIONS: usize = 4;
const SAMPLED_POINTS: f64 = 2500.0;
const LONGEST_SIDE: i64 = 240;
/// A coordinate that stays below this is sampled in full.
const SHORT_SIDE: i64 = 8;
/// Along an axis, and in any other direction.
const LONGEST_STRIDES: (i64, i64) = (48, 12);
/// A ray that holds for this many strides is taken to go on.
const ENDLESS: i64 = 40;
const SHORTEST_RUN: i64 = 3;
/// How many strides of each kind are tried together.
const TRIED_SIDE: i64 = 5;
const MOST_SOLUTIONS: usize = 8;
const MOST_RAYS: usize = 48;
const MOST_PROOFS: usize = 3;

pub struct Demand<'d> {
    pub dimension: usize,
    /// A cell may run on through points that are not legal.
    pub legal: &'d Cond,
    /// The legal points to cover.
    pub region: Cond,
    /// Each point needs values for the variables of one of these that meet its guards.
    pub ways: Vec<Move>,
    pub letters: &'d [Var],
    pub most: usize,
    /// Whether a case may be a run of points that ends. Otherwise each is a case by itself.
    pub allows_runs: bool,
}

pub struct Fit {
    pub chart: Chart,
    /// That a point is in the cell, with no other variable.
    pub condition: Cond,
    pub way: usize,
    /// For the way's variables.
    pub values: Vec<Term>,
}

/// A way, and values for its variables.
type Solution = (usize, Vec<i64>);

#[derive(Clone)]
struct Guess {
    cell: Cell,
    start: Solution,
    /// How the values change with each stride.
    slopes: Vec<Vec<i64>>,
}

struct Coverer<'c> {
    book: &'c Notebook<'c>,
    demand: &'c Demand<'c>,
    nests: Vec<Nest>,
    directions: Vec<Vec<i64>>,
    sides: Vec<i64>,
    /// For each sampled point, whether it is in the region and no cell has it yet.
    is_left: Vec<bool>,
}

/// The cases, and the fact that they leave nothing out.
pub fn cover(book: &Notebook, demand: &Demand) -> Result<(Vec<Fit>, Ground)> {
    let guards = demand.ways.iter().flat_map(Move::conditions);
    if demand.dimension > MOST_DIMENSIONS
        || !guards.chain([&demand.region]).all(Cond::is_computable)
    {
        return Err(no_argument());
    }
    let sides = sides(book, demand)?;
    let mut points = sides
        .iter()
        .map(|&side| 0..side)
        .multi_cartesian_product()
        .collect_vec();
    book.budget.spend(128 * points.len() as u64)?;
    let mut coverer = Coverer {
        book,
        demand,
        nests: demand
            .ways
            .iter()
            .map(Nest::of)
            .collect::<Option<_>>()
            .ok_or_else(no_argument)?,
        directions: directions(demand.dimension),
        is_left: Vec::new(),
        sides,
    };
    coverer.is_left = points
        .iter()
        .map(|point| coverer.is_in_region(point))
        .collect();
    points.sort_by_key(|point| point.iter().sum::<i64>());
    let (mut points, mut found) = (points.into_iter(), Vec::<(Cell, Fit)>::new());
    let given = [demand.legal.clone(), demand.region.clone()];
    loop {
        let point = match points.find(|point| coverer.is_left[coverer.place(point)]) {
            Some(point) => point,
            None => {
                let covered = Cond::any(found.iter().map(|(_, fit)| fit.condition.clone()));
                if book.follows(&given, &covered)? {
                    found.sort_by_key(|(cell, _)| cell.at(&[]).into_iter().rev().collect_vec());
                    return Ok((
                        found.into_iter().map(|(_, fit)| fit).collect(),
                        book.stated(&[], &given, &covered)?,
                    ));
                }
                coverer.least(Cond::all(given.iter().cloned().chain([!covered])))?
            }
        };
        if found.len() == demand.most {
            return Err(no_argument());
        }
        let (cell, fit) = coverer.case_from(&point)?;
        for place in coverer.places_left_in(&cell) {
            coverer.is_left[place] = false;
        }
        found.push((cell, fit));
    }
}

fn sides(book: &Notebook, demand: &Demand) -> Result<Vec<i64>> {
    let given = [demand.legal.clone(), demand.region.clone()];
    let is_short = |var: Var| {
        book.follows(
            &given,
            &Cond::less(Term::var(var), Term::constant(SHORT_SIDE)),
        )
    };
    let are_short: Vec<bool> = (0..demand.dimension.narrow::<Var>())
        .map(is_short)
        .try_collect()?;
    let short = are_short.iter().filter(|is_short| **is_short).count();
    let room = SAMPLED_POINTS / (SHORT_SIDE as f64).powi(short.narrow::<i32>());
    let long = room
        .powf(1.0 / (demand.dimension - short).max(1) as f64)
        .truncated::<i64>()
        .clamp(SHORT_SIDE, LONGEST_SIDE);
    Ok(are_short
        .into_iter()
        .map(|is_short| if is_short { SHORT_SIDE } else { long })
        .collect())
}

/// The shortest stride in each direction that is tried, simplest first.
fn directions(dimension: usize) -> Vec<Vec<i64>> {
    let largest = [1, 1, 4, 2].get(dimension).copied().unwrap_or(1);
    let all = (0..dimension)
        .map(|_| 0..=largest)
        .multi_cartesian_product();
    let shortest = all.filter(|stride| {
        stride
            .iter()
            .fold(0, |common, &step| num_integer::gcd(common, step))
            == 1
    });
    shortest
        .sorted_by_key(|stride| stride.iter().sum::<i64>())
        .collect()
}

impl Coverer<'_> {
    fn place(&self, point: &[i64]) -> usize {
        point
            .iter()
            .zip(&self.sides)
            .fold(0, |place, (number, side)| place * side + number)
            .to_index()
    }

    fn places_left_in(&self, cell: &Cell) -> Vec<usize> {
        let mut places = Vec::new();
        cell.each_within(&self.sides, &mut |point| places.push(self.place(point)));
        places.retain(|&place| self.is_left[place]);
        places
    }

    fn least(&self, cond: Cond) -> Result<Vec<i64>> {
        let vars = (0..self.demand.dimension.narrow::<Var>()).collect_vec();
        let least = with_digits(
            std::slice::from_ref(&cond),
            &Facts::default(),
            self.book.budget,
            |translator| translator.least(&cond, &vars),
        )?;
        let small = |number: i128| i32::try_from(number).ok().map(i64::from);
        least
            .and_then(|point| point.into_iter().map(small).collect())
            .ok_or_else(no_argument)
    }

    fn is_in_region(&self, point: &[i64]) -> bool {
        self.demand.legal.eval(point) == Some(true) && self.demand.region.eval(point) == Some(true)
    }

    /// A value for every variable, of which the first are the point's.
    fn frame(&self, point: &[i64]) -> Vec<i64> {
        point
            .iter()
            .copied()
            .pad_using(self.book.names.len(), |_| 0)
            .collect()
    }

    fn solutions(&self, point: &[i64]) -> Result<Vec<Solution>> {
        let (mut frame, mut found) = (self.frame(point), Vec::new());
        for (way, nest) in self.nests.iter().enumerate() {
            if Cond::eval_all(&nest.filters, &frame) == Some(true) {
                self.solve(way, &nest.loops, &mut frame, &mut found)?;
            }
        }
        Ok(found)
    }

    fn solve(
        &self,
        way: usize,
        loops: &[Loop],
        frame: &mut [i64],
        found: &mut Vec<Solution>,
    ) -> Result<()> {
        self.book.budget.spend(32)?;
        let Some((own, inner)) = loops.split_first() else {
            let rule = &self.demand.ways[way];
            let values = || rule.vars.iter().map(|&var| frame[var as usize]).collect();
            found.extend(
                (Cond::eval_all(&rule.guards, frame) == Some(true)).then(|| (way, values())),
            );
            return Ok(());
        };
        let bounds = |terms: &[Term]| {
            terms
                .iter()
                .filter_map(|term| term.eval(frame))
                .collect_vec()
        };
        for value in bounds(&own.lows).into_iter().max().unwrap_or(0)
            ..=bounds(&own.highs).into_iter().min().unwrap_or(-1)
        {
            frame[own.var as usize] = value;
            if found.iter().filter(|(other, _)| *other == way).count() == MOST_SOLUTIONS {
                break;
            }
            self.solve(way, inner, frame, found)?;
        }
        Ok(())
    }

    fn holds_at(&self, guess: &Guess, counts: &[i64]) -> Result<bool> {
        self.book.budget.spend(96)?;
        let (mut frame, rule) = (
            self.frame(&guess.cell.at(counts)),
            &self.demand.ways[guess.start.0],
        );
        for (&var, value) in rule
            .vars
            .iter()
            .zip(moved(&guess.start.1, &guess.slopes, counts))
        {
            frame[var as usize] = value;
        }
        Ok(self.demand.legal.eval(&frame) == Some(false)
            || self.is_in_region(&frame) && Cond::eval_all(&rule.guards, &frame) == Some(true))
    }

    /// The guesses with this one stride, endless or not.
    fn rays_along(
        &self,
        base: &[i64],
        starts: &[Solution],
        stride: Vec<i64>,
    ) -> Result<Vec<Guess>> {
        let Some(cell) = Cell::new(base, vec![stride])
            .filter(|cell| (1..SHORTEST_RUN).all(|count| self.is_in_region(&cell.at(&[count]))))
        else {
            return Ok(Vec::new());
        };
        let mut rays = Vec::new();
        for (next, start) in self
            .solutions(&cell.at(&[1]))?
            .iter()
            .cartesian_product(starts)
            .filter(|(next, start)| next.0 == start.0)
        {
            let slope = next
                .1
                .iter()
                .zip(&start.1)
                .map(|(next, start)| next - start)
                .collect();
            let (mut guess, mut length) = (
                Guess {
                    cell: cell.clone(),
                    start: start.clone(),
                    slopes: vec![slope],
                },
                2,
            );
            while length < ENDLESS && self.holds_at(&guess, &[length])? {
                length += 1;
            }
            guess.cell.length = (length < ENDLESS).then_some(length);
            rays.extend((length >= SHORTEST_RUN).then_some(guess));
        }
        Ok(rays)
    }

    fn rays(&self, base: &[i64], starts: &[Solution]) -> Result<Vec<Guess>> {
        let mut rays = Vec::new();
        for direction in &self.directions {
            let longest = if direction.iter().sum::<i64>() == 1 {
                LONGEST_STRIDES.0
            } else {
                LONGEST_STRIDES.1
            };
            // The shortest stride may not go together with those in other directions, so a second is kept.
            let mut wanted = if base.len() == 1 { 1 } else { 2 };
            for multiple in 1..=longest {
                self.book.budget.spend(128)?;
                let found = self.rays_along(
                    base,
                    starts,
                    direction.iter().map(|step| step * multiple).collect(),
                )?;
                wanted -= usize::from(found.iter().any(|ray| ray.cell.length.is_none()));
                rays.extend(found);
                if wanted == 0 {
                    break;
                }
            }
        }
        Ok(rays)
    }

    /// The guess with one more stride, if that holds on a sample.
    fn widened(&self, guess: &Guess, ray: &Guess) -> Result<Option<Guess>> {
        let strides = [guess.cell.strides(), ray.cell.strides()].concat();
        let Some(cell) = (guess.start == ray.start)
            .then(|| Cell::new(&ray.cell.at(&[]), strides))
            .flatten()
        else {
            return Ok(None);
        };
        let wide = Guess {
            cell,
            start: ray.start.clone(),
            slopes: [&guess.slopes[..], &ray.slopes].concat(),
        };
        for counts in wide
            .slopes
            .iter()
            .map(|_| (0..TRIED_SIDE).rev())
            .multi_cartesian_product()
        {
            if !self.holds_at(&wide, &counts)? {
                return Ok(None);
            }
        }
        Ok(Some(wide))
    }

    /// The proved cell from this point that covers the most of what is left.
    fn case_from(&self, base: &[i64]) -> Result<(Cell, Fit)> {
        let starts = self.solutions(base)?;
        let point = Guess {
            cell: Cell::point(base),
            start: starts.first().ok_or_else(no_argument)?.clone(),
            slopes: Vec::new(),
        };
        let mut guesses = self.rays(base, &starts)?;
        let endless = guesses
            .iter()
            .filter(|ray| ray.cell.length.is_none())
            .take(MOST_RAYS)
            .cloned()
            .collect_vec();
        let mut widest = endless.clone();
        for _ in 1..base.len() {
            let wider = widest
                .iter()
                .cartesian_product(&endless)
                .map(|(guess, ray)| self.widened(guess, ray));
            widest = wider.flatten_ok().take(2 * MOST_RAYS).try_collect()?;
            guesses.extend(widest.clone());
        }
        let size = |lists: &[Vec<i64>]| {
            lists
                .iter()
                .flatten()
                .map(|number| number.abs())
                .sum::<i64>()
        };
        guesses.sort_by_key(|guess| size(&guess.slopes));
        let guesses = guesses
            .into_iter()
            .unique_by(|guess| guess.cell.clone())
            .collect_vec();
        self.book.budget.spend(2048 * guesses.len() as u64)?;
        let merit = |guess: &Guess| {
            (
                Reverse(self.places_left_in(&guess.cell).len()),
                Reverse(guess.slopes.len()),
                guess.cell.length.is_some(),
                size(guess.cell.strides()),
            )
        };
        let is_of_use = |guess: &Guess| {
            guess.cell.length.is_none()
                || self.demand.allows_runs && self.places_left_in(&guess.cell).len() > 1
        };
        for guess in guesses
            .into_iter()
            .filter(is_of_use)
            .sorted_by_cached_key(merit)
            .take(MOST_PROOFS)
            .chain([point])
        {
            let fit = self.fit(&guess);
            let rule = &self.demand.ways[fit.way];
            let goal = Cond::all(
                fit.played(rule)
                    .guards
                    .into_iter()
                    .chain([self.demand.region.clone()]),
            );
            if self
                .book
                .follows(&fit.chart.hypotheses(self.demand.legal), &goal)?
            {
                return Ok((guess.cell, fit));
            }
        }
        Err(no_argument())
    }

    fn fit(&self, guess: &Guess) -> Fit {
        let chart = guess.cell.chart(self.demand.letters);
        let value = |(place, &start): (usize, &i64)| {
            chart
                .counts
                .iter()
                .zip(&guess.slopes)
                .fold(Term::constant(start), |sum, (count, slope)| {
                    sum + count.clone() * slope[place].into()
                })
        };
        Fit {
            values: guess.start.1.iter().enumerate().map(value).collect(),
            way: guess.start.0,
            condition: guess.cell.condition(),
            chart,
        }
    }
}

impl Fit {
    /// The move with these values.
    pub fn played(&self, rule: &Move) -> Move {
        rule.vars
            .iter()
            .zip(&self.values)
            .fold(rule.clone(), |rule, (&var, value)| rule.with(var, value))
    }
}
