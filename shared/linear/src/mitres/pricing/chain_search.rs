//! Searches for the chains that are worth most: depth first, with the table as its guide.

use kerfline_search::Budget;

use super::ChainPricer;
use crate::mitres::chain::{ends_within, link};
use crate::mitres::plan::Pattern;
use crate::mitres::span::Span;
use crate::mitres::table::{PricedLie, Table};
use crate::mitres::tuning::LONGEST_PRICED;
use crate::mitres::work;

/// A chain must beat the best so far by this share, so that the other orders of its pieces aren't followed.
const TIE: f64 = 1e-9;

/// A piece that could come next in a chain.
#[derive(Clone, Copy)]
struct Next {
    lie: PricedLie,
    /// Its far long point.
    end: i64,
    /// The most that it and all that follows it could be worth.
    upper_bound: f64,
}

/// The patterns of one stock type that begin with `lead`. A bar of several spans has one family, with no lead.
pub struct Family {
    pub stock: usize,
    lead: Option<Next>,
    pub upper_bound: f64,
    /// A useful pattern is worth more.
    pub hurdle: f64,
}

pub struct ChainSearch<'a> {
    pricer: &'a ChainPricer<'a>,
    /// Of one material.
    lies: &'a [PricedLie],
    table: Table,
    /// The pieces of each row that the pattern may still take.
    left: Vec<u32>,
    /// At 0, some chains may have been passed over.
    steps_left: usize,
    chain: Vec<PricedLie>,
    best_chain: Vec<PricedLie>,
    best_worth: f64,
}

impl<'a> ChainSearch<'a> {
    pub fn new(
        pricer: &'a ChainPricer<'a>,
        lies: &'a [PricedLie],
        table: Table,
        demand: &[u32],
    ) -> Self {
        ChainSearch {
            pricer,
            lies,
            table,
            left: demand.to_vec(),
            steps_left: 0,
            chain: Vec::new(),
            best_chain: Vec::new(),
            best_worth: 0.0,
        }
    }

    /// The families of these stock types, each given with its hurdle. The most promising come first.
    pub fn families(&self, stock: &[(usize, f64)], budget: &mut Budget) -> Vec<Family> {
        let mut families = Vec::new();
        for &(stock, hurdle) in stock {
            let family = |lead: Option<Next>, upper_bound: f64| Family {
                stock,
                lead,
                upper_bound,
                hurdle,
            };

            let spans = &self.pricer.mitred.spans[stock];
            let mut leads = spans
                .iter()
                .map(|span| self.options(span, None, 0.0, budget));
            if spans.len() == 1 {
                let leads = leads.next().into_iter().flatten();
                families.extend(leads.map(|lead| family(Some(lead), lead.upper_bound)));
            } else {
                let most = leads.filter_map(|leads| Some(leads.first()?.upper_bound));
                families.push(family(None, most.sum()));
            }
        }

        budget.count(crate::work::LEAD, 2 * families.len());
        families.sort_by(|a, b| (b.upper_bound - b.hurdle).total_cmp(&(a.upper_bound - a.hurdle)));
        families
    }

    /// The pieces that fit after the `last`, and could add more than `least`. The most promising come first.
    fn options(
        &self,
        span: &Span,
        last: Option<Next>,
        least: f64,
        budget: &mut Budget,
    ) -> Vec<Next> {
        let mitred = self.pricer.mitred;
        let before = last.map(|last| &mitred.lies[last.lie.lie]);
        let reached = last.map_or(0, |last| last.end);
        let outer_end = span.outer_end();

        let mut options = Vec::new();
        for priced in self.lies.iter().filter(|lie| self.left[lie.row] > 0) {
            let lie = &mitred.lies[priced.lie];
            let end = reached + link(span, before, Some(lie)).length + lie.length;
            if end > outer_end || !ends_within(span, lie, end + lie.end.kerf.0) {
                continue;
            }

            let room = outer_end - end + (lie.end.run().0 + 1) / 2;
            let upper_bound = priced.price + self.table.most_after(priced.end, room);
            if upper_bound > least {
                options.push(Next {
                    lie: *priced,
                    end,
                    upper_bound,
                });
            }
        }

        budget.count(work::LIE_PRICED, self.lies.len() + 4 * options.len());
        options.sort_by(|a, b| b.upper_bound.total_cmp(&a.upper_bound));
        options
    }

    /// A pattern that clears the family's hurdle. A search that passes over nothing lowers the family's upper bound.
    pub fn best_pattern(
        &mut self,
        family: &mut Family,
        steps: usize,
        budget: &mut Budget,
    ) -> Option<Pattern> {
        let mitred = self.pricer.mitred;
        let mut pattern = Pattern::empty(mitred, family.stock);
        let mut worth = 0.0;
        let mut taken = Vec::new();
        for (span, chain) in mitred.spans[family.stock].iter().zip(&mut pattern.chains) {
            self.steps_left = steps;
            if let Some(lead) = family.lead {
                self.best_worth = family.hurdle;
                self.follow(family.stock, span, lead, 0.0, budget);
            } else {
                self.best_worth = -self.loss(family.stock, span.empty_remainder());
                self.branch(family.stock, span, None, 0.0, budget);
            }

            worth += self.best_worth;
            for lie in self.best_chain.drain(..) {
                chain.push(lie.lie);
                self.left[lie.row] -= 1;
                taken.push(lie.row);
            }
        }

        for row in taken {
            self.left[row] += 1;
        }
        if family.lead.is_some() && self.steps_left > 0 {
            family.upper_bound = family.upper_bound.min(worth * (1.0 + TIE));
        }
        budget.count(work::BAR, 1);
        (worth > family.hurdle && !pattern.is_empty()).then_some(pattern)
    }

    /// Adds a piece to a chain that is worth so much, and goes on from there.
    fn follow(&mut self, stock: usize, span: &Span, next: Next, worth: f64, budget: &mut Budget) {
        let worth = worth + next.lie.price;
        self.chain.push(next.lie);
        self.left[next.lie.row] -= 1;

        let cut = self.pricer.mitred.lies[next.lie.lie].end.kerf.0;
        let net_worth = worth - self.loss(stock, span.remainder_from(next.end + cut));
        if net_worth > self.best_worth {
            self.best_worth = net_worth;
            self.best_chain.clone_from(&self.chain);
        }
        if self.chain.len() < LONGEST_PRICED {
            self.branch(stock, span, Some(next), worth, budget);
        } else {
            self.steps_left = 0;
        }

        self.left[next.lie.row] += 1;
        self.chain.pop();
    }

    /// The best option is followed even when the steps have run out, so that a chain is always finished.
    fn branch(
        &mut self,
        stock: usize,
        span: &Span,
        last: Option<Next>,
        worth: f64,
        budget: &mut Budget,
    ) {
        let least = |search: &Self| search.best_worth * (1.0 + TIE) - worth;
        let options = self.options(span, last, least(self), budget);
        for (rank, next) in options.into_iter().enumerate() {
            if next.upper_bound <= least(self) || (rank > 0 && self.steps_left == 0) {
                return;
            }
            self.steps_left = self.steps_left.saturating_sub(1);
            self.follow(stock, span, next, worth, budget);
        }
    }

    fn loss(&self, stock: usize, remainder: i64) -> f64 {
        let scrap = self.pricer.mitred.base.stock[stock].scrap_in(remainder);
        self.pricer.scrap_cost_on(stock) * scrap as f64
    }
}
