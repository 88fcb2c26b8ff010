import pytest

from genekin.base.errors import InputError
from genekin.builder.species_tree import parse_tree, to_newick


@pytest.mark.parametrize(
    ("newick", "species", "expected"),
    [
        ("", "abc", "(a,b,c)root;"),
        ("", "a", "a;"),
        ("((a:0.1, B:2)95:1, c)", "abc", "((a,b)ancestor1,c)ancestor2;"),
        ("(((a)Only,b)ancestor1,c);", "abc", "((a,b)ancestor1,c)ancestor2;"),
        ("((a,b)'Green plants',c)Life;", "abc", "((a,b)'Green plants',c)Life;"),
    ],
)
def test_every_ancestor_ends_up_named_and_forked(newick, species, expected):
    assert to_newick(parse_tree(newick, list(species))) == expected


@pytest.mark.parametrize(
    ("newick", "message"),
    [
        ("((a,b);", "not one Newick tree"),
        ("(a,b,z);", "leaf 'z'"),
        ("(a);", "lacks b"),
        ("(a,b,a);", "'a', more than once"),
        ("(a,b)Combined;", "stands for all the evidence"),
    ],
)
def test_a_wrong_tree_is_refused(newick, message):
    with pytest.raises(InputError, match=message):
        parse_tree(newick, ["a", "b"])
