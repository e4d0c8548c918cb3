//! The nimber of a drawing whose edges are all green, in linear time (Winning Ways, chapter 7).
//!
//! By the colon principle, a bridge that carries a nimber n is worth n + 1, and branches at one
//! vertex add as Nim heaps do. By the fusion principle, the vertices of a cycle count as one, so
//! that each edge on a cycle is a loop and worth 1.

use grundy::Nimber;

use super::drawing::{Drawing, Edges};

/// A depth-first tree of the standing edges, with the ground first and parents before children.
pub(super) struct Survey(Vec<Joint>);

/// A vertex of the tree. Others are referred to by their places in it.
#[derive(Default)]
struct Joint {
    parent: usize,
    /// The edge from the parent.
    stem: Option<usize>,
    /// The first joint that any other edge reaches from this one or those above it.
    lowest: usize,
    /// The nimber of all that the stem carries.
    load: Nimber,
    a_loop: Option<usize>,
}

impl Joint {
    fn is_on_bridge(&self) -> bool {
        self.lowest > self.parent
    }
}

impl Survey {
    pub fn new(drawing: &Drawing, standing: &Edges) -> Self {
        let mut places = vec![None; drawing.vertex_count()];
        places[drawing.root] = Some(0_u32);
        let mut joints = vec![Joint::default()];
        let mut stack = vec![(0, drawing.around(drawing.root))];
        while let Some((at, around)) = stack.last_mut() {
            let at = *at;
            let fresh = joints.len();
            let joint = &mut joints[at];
            let Some((edge, other)) =
                around.find(|&(edge, _)| standing.contains(edge) && Some(edge) != joint.stem)
            else {
                stack.pop();
                continue;
            };
            match places[other].map(|place| place as usize) {
                None => {
                    places[other] = Some(fresh as u32);
                    stack.push((fresh, drawing.around(other)));
                    let stem = Some(edge);
                    joints.push(Joint { parent: at, stem, lowest: fresh, ..Joint::default() });
                }
                Some(place) if place <= at => {
                    joint.load ^= 1;
                    joint.lowest = joint.lowest.min(place);
                    joint.a_loop = joint.a_loop.or((place == at).then_some(edge));
                }
                // It closes a cycle too, and was counted at its other end.
                Some(_) => {}
            }
        }
        for at in (1..joints.len()).rev() {
            let Joint { parent, lowest, load, .. } = joints[at];
            joints[parent].load ^= if joints[at].is_on_bridge() { load + 1 } else { load ^ 1 };
            joints[parent].lowest = joints[parent].lowest.min(lowest);
        }
        Survey(joints)
    }

    pub fn nimber(&self) -> Nimber {
        self.0[0].load
    }

    /// A bridge or a loop whose cutting leaves `target`, if there is one. Cutting any other edge
    /// undoes a fusion, and the principles do not tell what that leaves.
    pub fn cut_to(&self, target: Nimber) -> Option<usize> {
        // For each joint, the bits of its load that a cut above it would have to flip.
        let mut flips = Vec::with_capacity(self.0.len());
        for joint in &self.0 {
            let flip = match flips.get(joint.parent) {
                None => joint.load ^ target,
                Some(&flip) if !joint.is_on_bridge() => flip,
                Some(&flip) => match (joint.load + 1) ^ flip {
                    0 => return joint.stem,
                    branch => joint.load ^ (branch - 1),
                },
            };
            if flip == 1 && joint.a_loop.is_some() {
                return joint.a_loop;
            }
            flips.push(flip);
        }
        None
    }
}
