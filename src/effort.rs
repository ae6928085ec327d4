//! How many steps each method gets before another has its turn, or the work is left out.
//!
//! A step is a few nanoseconds, so 2^20 is a moment and 2^30 some seconds. Steps are counted and
//! not timed, so that an answer is the same on every machine.

// A question that asks for no proof

/// Search alone, before the prover's first turn, so that a small question never waits for it.
pub const FIRST_SEARCH: u64 = 1 << 22;
/// The first turn of each way to find who wins a partizan position. Every round has four times as many.
pub const FIRST_WINNER: u64 = 1 << 16;
/// From a vast pile, a search that has not ended by now is unlikely ever to.
pub const VAST_SEARCH: u64 = 1 << 27;
/// A turn of the prover that is shorter than this seldom gets anywhere.
pub const LEAST_PROOF: u64 = 1 << 24;
/// The prover's longest turn: a refusal should not take more than some seconds.
pub const UNASKED_PROOF: u64 = 1 << 30;
/// Going through a part's options for the winning ones, before the prover is asked.
pub const LISTING_MOVES: u64 = 1 << 22;
/// The prover's try at winning moves that a longer listing would find too.
pub const PROVING_FEW_MOVES: u64 = 1 << 25;
/// A period that would only lay a table out better.
pub const TABLE_PERIOD: u64 = 1 << 24;
/// A plain loop, before it is worth compiling.
pub const LOOP_BEFORE_MACHINE: u64 = 1 << 15;
/// A plain loop, before the prover is asked to answer it outright.
pub const LOOP_BEFORE_PROOF: u64 = 3_000_000;
/// The machine's first try at a loop that has others hidden in it, before the prover is asked.
pub const HIDDEN_LOOPS: u64 = 1 << 25;
/// The prover's first try at a loop, before the methods that need tables.
pub const QUICK_LOOP_PROOF: u64 = 1 << 26;
/// Its later try at a loop that could also just be run.
pub const LOOP_PROOF: u64 = 1 << 26;
/// The search of a board, set or graph, before a mirror strategy is looked for.
pub const BEFORE_MIRROR: u64 = 1 << 20;
/// Looking for one.
pub const MIRROR: u64 = 1 << 24;
/// One operation on large numbers, which cannot be stopped part of the way.
pub const UNSTOPPABLE: u64 = 1 << 31;
/// About three hours. A question that plainly needs more is refused at once.
pub const HOPELESS: u64 = 10_000_000_000_000;
/// The least work between two savings of a table that is still growing.
pub const BETWEEN_SAVES: u64 = 1 << 31;

// Proofs that were asked for

/// Trials and then the prover, in each round. Most false statements fail at once, so trials start small.
pub const VERDICT_ROUNDS: [(u64, u64); 3] =
    [(1 << 17, 1 << 26), (1 << 22, 1 << 28), (1 << 26, 1 << 30)];
/// Refuting a condition case by case, before automata are built for it.
pub const INEQUALITIES: u64 = 1 << 22;
/// Working out the case that the prover points at, which may be far out of reach.
pub const COUNTEREXAMPLE: u64 = 1 << 28;
/// All of `period`: enough for tables of some ten million values.
pub const PERIOD: u64 = 10_000_000_000;
/// Showing that a theorem applies, or where a guess breaks. An induction can do without either.
pub const PERIOD_THEOREM: u64 = 1 << 27;
/// One try at proving a guessed period by automata, whose size cannot be foreseen.
pub const PERIOD_INDUCTION: u64 = 1 << 30;
/// All of `formula`, which should end within a wait at the prompt.
pub const FORMULA: u64 = 3_000_000_000;
/// Its search for the values, which most games have no formula for.
pub const FORMULA_FOR_VALUES: u64 = 1 << 27;

// What an answer can do without

/// A report's Grundy value, or its marks of progress.
pub const REPORT_EXTRA: u64 = 1_000_000_000;
/// Each canonical form in a table.
pub const TABLE_VALUE: u64 = 1 << 27;
/// Each piece of working. One that costs more would be too long to read.
pub const WORKING: u64 = 1 << 24;
/// An argument for what is already proved. One that costs more would be too long to read.
pub const ARGUMENT: u64 = 1 << 28;
/// Each way to find a proved reason for a position's value, for working that search could give too.
pub const TAUGHT_METHOD: u64 = 1 << 26;
/// Finding where a guessed period breaks.
pub const PERIOD_DETAILS: u64 = 1 << 27;
/// Saying why a check is false, which repeats the check's own work.
pub const EVIDENCE: u64 = 1 << 31;
/// Saying what an unproved claim would give.
pub const CLAIMED_ANSWER: u64 = 1 << 24;
/// Choosing the move that wins fastest, while a player waits.
pub const FASTEST_WIN: u64 = 1 << 25;
/// Working out one picture, or one move's words.
pub const DESCRIPTION: u64 = 1 << 20;
/// Going through the moves for one whose words have been typed.
pub const TYPED_WORDS: u64 = 1 << 27;
/// One position of a new game, in the search for slips. Every definition pays this.
pub const WARNING: u64 = 1 << 14;

// Marking

/// Working out the value that a student has written.
pub const READING_AN_ANSWER: u64 = 1 << 18;
/// Deciding whether their formula is right.
pub const MARKING: u64 = 1 << 27;

// Reading rules

/// Restating one clause. Past this, unrolling has run away, and the clause stays opaque.
pub const LINEAR_FORM: u64 = 2_000_000;
/// Compiling one clause or comprehension, for the same reason.
pub const COMPILING: u64 = 1 << 20;
/// One reading of an endless loop's form, which may be repeated at each position.
pub const READING_A_FORM: u64 = 1 << 18;
/// Looking at later rounds of such a loop, before its rise is assumed.
pub const LOOKING_AHEAD: u64 = 1 << 21;
/// Looking for a move at a blank part, before it is taken to have one.
pub const BLANK_PART: u64 = 1 << 22;

// Analysing a text

/// Each expression. An editor does this at every key.
pub const ANALYSIS: u64 = 1 << 18;
