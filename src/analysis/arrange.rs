//! A matrix's classes in a chosen order, perhaps with all but the worst few merged.

use std::collections::VecDeque;

use foldhash::HashMap;
use itertools::Itertools;

use crate::metrics::{Cell, ClassId, Classes, Confusion};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    File,
    Size,
    Recall,
    /// Classes that are confused with each other sit together, the most confused first.
    Confusion,
}

impl Order {
    pub const ALL: [Self; 4] = [Self::File, Self::Size, Self::Recall, Self::Confusion];

    pub fn title(self) -> &'static str {
        ["Default", "Size", "Recall", "Confused together"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arranged {
    /// The class in each place; `None` for the merged rest.
    pub classes: Vec<Option<ClassId>>,
    pub names: Vec<String>,
    /// By place.
    pub confusion: Confusion,
}

/// Joins chains of classes end to end, taking the pairs with the most mistakes between them first.
fn chained(classes: &Classes, confusion: &Confusion) -> Vec<ClassId> {
    let mut pairs: HashMap<(ClassId, ClassId), f64> = HashMap::default();
    for cell in confusion.cells().iter().filter(|cell| cell.truth != cell.prediction) {
        *pairs.entry((cell.truth.min(cell.prediction), cell.truth.max(cell.prediction))).or_default() += cell.count;
    }
    let pairs = pairs.into_iter().sorted_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))).collect_vec();
    let mut chains = classes.ids().map(|class| VecDeque::from([class])).collect_vec();
    let mut chain_of = (0..classes.count()).collect_vec();
    for &((mut a, mut b), _) in &pairs {
        if chains[chain_of[usize::from(a)]].len() < chains[chain_of[usize::from(b)]].len() {
            (a, b) = (b, a);
        }
        let (long, short) = (chain_of[usize::from(a)], chain_of[usize::from(b)]);
        if long != short {
            let is_near_front = |chain: &VecDeque<ClassId>, class| {
                chain
                    .iter()
                    .zip(chain.iter().rev())
                    .find(|(front, back)| **front == class || **back == class)
                    .is_some_and(|(front, _)| *front == class)
            };
            let mut joining = Vec::from(std::mem::take(&mut chains[short]));
            if joining.iter().position(|&class| class == b) > Some(joining.len() / 2) || joining.last() == Some(&b) {
                joining.reverse();
            }
            let goes_in_front = chains[long].len() > 1 && is_near_front(&chains[long], a);
            for class in joining {
                chain_of[usize::from(class)] = long;
                if goes_in_front { chains[long].push_front(class) } else { chains[long].push_back(class) }
            }
        }
    }
    let by_first_pair =
        pairs.iter().map(|((a, _), _)| chain_of[usize::from(*a)]).chain(chain_of.iter().copied()).unique();
    by_first_pair.flat_map(|chain| chains[chain].clone()).collect()
}

/// The matrix with these classes in this order, and then any others as one.
fn by_place(confusion: &Confusion, ordered: &[ClassId]) -> Confusion {
    let mut place_of = vec![ordered.len() as ClassId; confusion.by_class().len()];
    ordered.iter().zip(0..).for_each(|(&class, place)| place_of[usize::from(class)] = place);
    let place = |class: ClassId| place_of[usize::from(class)];
    let moved = |cell: &Cell| Cell { truth: place(cell.truth), prediction: place(cell.prediction), ..*cell };
    Confusion::from_cells(place_of.len().min(ordered.len() + 1), confusion.cells().iter().map(moved))
}

impl Arranged {
    /// With `worst`, only that many classes keep their own place: those in the most frequent confusions.
    pub fn new(classes: &Classes, confusion: &Confusion, order: Order, worst: Option<usize>) -> Self {
        let by =
            |key: &dyn Fn(ClassId) -> f64| classes.ids().sorted_by(|&a, &b| key(a).total_cmp(&key(b))).collect_vec();
        let recall = |class| {
            Some(confusion.class(class))
                .filter(|counts| counts.support() > 0.0)
                .map_or(2.0, |counts| counts.tp / counts.support())
        };
        let mut ordered = match order {
            Order::File => classes.ids().collect(),
            Order::Size => by(&|class| -confusion.class(class).support()),
            Order::Recall => by(&recall),
            Order::Confusion => chained(classes, confusion),
        };
        if let Some(worst) = worst.filter(|&worst| worst + 1 < classes.count()) {
            // Fewer classes than `worst` cannot fill so many cells.
            let involved =
                confusion.worst_confusions(worst * worst).into_iter().flat_map(|cell| [cell.truth, cell.prediction]);
            let kept = involved.chain(classes.ids()).unique().take(worst).collect_vec();
            ordered.retain(|class| kept.contains(class));
        }
        let rest = ordered.len();
        let is_unchanged = ordered.iter().copied().eq(classes.ids());
        let confusion = if is_unchanged { confusion.clone() } else { by_place(confusion, &ordered) };
        let places = ordered.into_iter().map(Some).chain((rest < classes.count()).then_some(None)).collect_vec();
        Self {
            names: places.iter().map(|class| class.map_or("other", |class| classes.name(class)).to_owned()).collect(),
            confusion,
            classes: places,
        }
    }

    pub fn place_of(&self, class: ClassId) -> Option<usize> {
        self.classes.iter().position(|&other| other == Some(class))
    }
}
