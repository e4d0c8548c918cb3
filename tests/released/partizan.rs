//! Games of Left and Right.

use grundy::partizan::{Forms, Partizan, PartizanNotation, Side, Turns};
use grundy::{Algorithm, Game, Notation, Options, Outcome, Result, Solver};

use crate::uneven::Uneven;

#[test]
fn turns_make_a_partizan_game_a_game() -> Result<()> {
    let game: Turns<Uneven> = Turns::new(Uneven(4), Side::Left.other());
    assert_eq!((game.start(), game.clone().game().0), ((4, Side::Right), 4));
    assert_eq!(game.read_move(&game.start(), "2"), Some(2));
    let solution = Solver::new(&game, Options::new().algorithm(Algorithm::Sums)).solve()?;
    assert_eq!(solution.outcome(), Outcome::Loss);
    assert_eq!([Side::Left, Side::Right].map(|side| side.to_string()), ["Left", "Right"]);
    Ok(())
}

#[test]
fn only_the_rules_and_their_texts_are_required() {
    struct Over;
    impl Partizan for Over {
        type State = u8;
        type Move = ();

        fn start(&self) -> u8 {
            0
        }
        fn moves(&self, _: &u8, _: Side) -> impl Iterator<Item = ()> {
            std::iter::empty()
        }
        fn play(&self, _: &u8, _: Side, (): &()) -> u8 {
            0
        }
    }
    impl PartizanNotation for Over {
        fn show(&self, _: &u8) -> String {
            "over".to_owned()
        }
        fn show_move(&self, _: &u8, _: Side, (): &()) -> String {
            String::new()
        }
    }
    let left = Side::Left;
    assert_eq!((Over.parts(&1).collect::<Vec<_>>(), Over.canonical(1)), (vec![1], 1));
    assert_eq!((Over.negative(&0), Over.form(&0, &mut Forms::new())), (None, None));
    assert_eq!((Over.advantage(&0, left), Over.wins_first(&0, left)), (None, false));
    assert_eq!((Over.candidates(&0, left).count(), Over.acyclic()), (0, false));
    assert_eq!((Over.key_bits(), Over.decode(0)), (None, None));
    assert_eq!((&Over.identify(&0)[..], Over.read_move(&0, left, "")), ("over", None));
    assert_eq!((Over.picture(&0), Over.cells(&0, left, &())), (None, vec![]));
    assert!(!Over.same_rules(&Over));
}

#[test]
fn forms_are_found_read_and_written() -> Result<()> {
    let mut forms = Forms::new();
    let form = forms.of(&Turns::new(Uneven(1), Side::Left))?;
    assert_eq!((forms.parse("{0|}")?, forms.show(form)?), (form, "1".to_owned()));
    Ok(())
}
