//! The computer players, and whole battles between them.

mod abilities;
mod appraisal;
mod battles;
mod battlesystem;
mod blunders;
mod editions;
mod evaluation;
mod every_rule;
mod magic;
mod shooting;
mod sparring;
mod tactics;
