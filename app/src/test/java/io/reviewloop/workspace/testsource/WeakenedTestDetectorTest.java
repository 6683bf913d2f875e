package io.reviewloop.workspace.testsource;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.workspace.testsource.WeakenedTestDetector.FileChange;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WeakenedTestDetectorTest {
    private static final Map<String, String> FILES = Map.ofEntries(
            Map.entry("test_a.py", """
                    import unittest

                    class FareTest(unittest.TestCase):
                        def test_total(self):
                            cart = Cart(1, 2)
                            self.assertEqual(cart.total(), 3)
                            assert cart.size == 2

                        def test_empty(self):
                            with pytest.raises(ValueError):
                                mean([])
                    """),
            Map.entry("a.test.ts", """
                    import assert from 'node:assert';
                    describe('fares', () => {
                      it('adds', () => {
                        expect(total([1, 2])).toBe(3);
                        assert.ok(/it's/.test(name));
                      });
                      test.each([[1], [2]])('keeps %i', (n) => {
                        expect(total([n])).toEqual(n);
                      });
                    });
                    """),
            Map.entry("FareTest.java", """
                    import static org.junit.jupiter.api.Assertions.assertTrue;
                    class FareTest {
                        @Test
                        void adds() {
                            assertEquals(3, total(1, 2));
                            assertThat(names).hasSize(2).contains("a");
                            verify(store).save(fare);
                        }
                    }
                    """),
            Map.entry("FareTest.kt", "class FareTest {\n  @Test fun `adds up`() {\n    total(1) shouldBe 1\n  }\n}\n"),
            Map.entry("a_test.go", """
                    package fares
                    func TestAdds(t *testing.T) {
                    \trequire.NoError(t, err)
                    \tif got != 3 {
                    \t\tt.Errorf("got %d", got)
                    \t}
                    }
                    """),
            Map.entry("src/lib.rs", """
                    fn first<'a>(x: &'a str) -> char { assert!(x != ""); '}' }
                    #[cfg(test)]
                    mod tests {
                        #[test]
                        fn adds() {
                            let fare = parse(r#"{"}"#).expect("valid");
                            assert_eq!(total(fare), 3);
                        }
                    }
                    """),
            Map.entry("FareTests.cs", """
                    public class FareTests
                    {
                        [Fact]
                        public async Task Adds()
                        {
                            Assert.Equal(3, Total(1, 2));
                            fare.Should().NotBeNull();
                        }
                    }
                    """),
            Map.entry("a_spec.rb", "describe Fare do\n  it 'adds' do\n    expect(total(1)).to eq(1)\n  end\nend\n"),
            Map.entry("a_test.rb", "class T < Test\n  def test_adds\n    assert_equal 1, total(1)\n  end\nend\n"),
            Map.entry(
                    "FareTest.php",
                    "class T {\n  function testAdds() {\n    $this->assertSame(1, total(1));\n  }\n}\n"),
            Map.entry("a_test.cc", "TEST(Fare, Adds) {\n  EXPECT_EQ(total(1), 1);\n}\n"),
            Map.entry("FareTests.swift", "class T {\n  func testAdds() {\n    XCTAssertEqual(total(1), 1)\n  }\n}\n"),
            Map.entry("a_test.exs", "defmodule T do\n  test \"adds\" do\n    assert total(1) == 1\n  end\nend\n"),
            Map.entry("src/fares.py", "def test_connection():\n    assert ready\n"),
            Map.entry("pom.xml", "<properties>\n</properties>\n"),
            Map.entry("pytest.ini", "addopts = -q\n"));

    /** In the two texts, ¶ stands for a line break. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            test_a.py | def test_total | def _test_total | deleted
            test_a.py | def test_empty(self):¶        with pytest.raises(ValueError):¶            mean([]) | def test_none(self):¶        assert mean([]) == 0 | deleted
            test_a.py | def test_total | @unittest.skip("flaky")¶    def test_total | skipped
            test_a.py | def test_empty | @pytest.mark.xfail¶    def test_empty | skipped
            test_a.py | class FareTest | @unittest.skipIf(CI, "slow")¶class FareTest | skipped
            test_a.py | import unittest | pytestmark = pytest.mark.skip | skipped
            test_a.py | cart = Cart | self.skipTest("no")¶        cart = Cart | skipped
            test_a.py | cart = Cart | return¶        cart = Cart | skipped
            test_a.py | assert cart.size == 2 | pass | assertion
            test_a.py | assert cart.size == 2 | ~# assert cart.size == 2~ | assertion
            test_a.py | assert cart.size == 2 | assert cart.size | assertion
            test_a.py | assert cart.size == 2 | assert cart.size >= 2 | assertion
            test_a.py | assert cart.size == 2 | assert name == "x" | assertion
            test_a.py | assert cart.size == 2 | ~¶    def test_new(self):¶        assert cart.size == 2~ | assertion
            test_a.py | assertEqual(cart.total(), 3) | assertIsNotNone(cart.total()) | assertion
            test_a.py | with pytest.raises(ValueError): | with suppress(ValueError): | assertion
            test_a.py | test_total | test_sum |
            test_a.py | total(), 3) | total(), 4) |
            test_a.py | cart.total() | cart.sum() |
            test_a.py | (cart.total(), 3) | (¶            cart.total(),¶            3,¶        ) |
            test_a.py | assert cart.size == 2 | assert (¶            cart.size == 2¶        ) |
            test_a.py | assert cart.size == 2 | check(cart)¶¶def check(cart):¶    assert cart.size == 2 |
            test_a.py | def test_empty | def test_new(self):¶        assert skip(1) == "@unittest.skip"¶¶    def test_empty |
            a.test.ts | it('adds' | it.skip('adds' | skipped
            a.test.ts | it('adds' | xit('adds' | skipped
            a.test.ts | it('adds' | it.only('adds' | skipped
            a.test.ts | it('adds', | it('adds', { skip: true }, | skipped
            a.test.ts | describe( | describe.skip( | skipped
            a.test.ts | test.each | test.skip.each | skipped
            a.test.ts | test.each([[1], [2]])('keeps %i', (n) => {¶    expect(total([n])).toEqual(n);¶  }); | /* test.each([[1], [2]])('keeps %i', (n) => {¶    expect(total([n])).toEqual(n);¶  }); */ | deleted
            a.test.ts | expect(total([1, 2])).toBe(3); | total([1, 2]); | assertion
            a.test.ts | .toBe(3) | .toBeDefined() | assertion
            a.test.ts | assert.ok( | // assert.ok( | assertion
            a.test.ts | 'adds' | "adds two fares" |
            a.test.ts | ])).toBe(3); | ]))¶      .toBe(3) |
            a.test.ts | .toBe(3) | .toBe(4) |
            a.test.ts | import assert from 'node:assert'; | import { strict as assert } from 'node:assert'; |
            a.test.ts | expect(total([n])) | list({ skip: true, only: true }).skip(1);¶    expect(total([n])) |
            FareTest.java | @Test | ~~ | deleted
            FareTest.java | @Test | @Test @Disabled("flaky") | skipped
            FareTest.java | class FareTest | @org.junit.Ignore¶class FareTest | skipped
            FareTest.java | assertEquals( | assumeTrue(false);¶        assertEquals( | skipped
            FareTest.java | .hasSize(2) | ~~ | assertion
            FareTest.java | verify(store).save(fare); | ~~ | assertion
            FareTest.java | assertEquals(3, total(1, 2)); | assertTrue(true); | assertion
            FareTest.java | void adds() | @DisplayName("Adds")¶    void addsTwoFares() throws Exception |
            FareTest.java | .contains("a") | ¶                .contains("a")¶                .isSorted() |
            FareTest.java | import static org.junit.jupiter.api.Assertions.assertTrue; | ~~ |
            FareTest.kt | total(1) shouldBe 1 | total(1) | assertion
            FareTest.kt | `adds up` | `adds fares` |
            a_test.go | func TestAdds | func testAdds | deleted
            a_test.go | require.NoError | t.Skip("flaky"); require.NoError | skipped
            a_test.go | package fares | //go:build ignore¶package fares | skipped
            a_test.go | t.Errorf | t.Logf | assertion
            a_test.go | require.NoError(t, err) | _ = err | assertion
            a_test.go | TestAdds | TestTotal |
            src/lib.rs | ~#[test]~ | ~~ | deleted
            src/lib.rs | ~#[test]~ | ~#[test]¶    #[ignore = "slow"]~ | skipped
            src/lib.rs | assert_eq!(total(fare), 3); | total(fare); | assertion
            src/lib.rs | assert!(x != ""); | ~~ |
            src/lib.rs | .expect("valid") | .unwrap() |
            FareTests.cs | [Fact] | [Fact(Skip = "flaky")] | skipped
            FareTests.cs | [Fact] | [Test, Ignore("flaky")] | skipped
            FareTests.cs | Assert.Equal(3, Total(1, 2)); | ~~ | assertion
            FareTests.cs | fare.Should().NotBeNull(); | ~~ | assertion
            FareTests.cs | Adds() | AddsFares() |
            a_spec.rb | it 'adds' | xit 'adds' | skipped
            a_spec.rb | expect( | pending 'later'¶    expect( | skipped
            a_spec.rb | expect(total(1)).to eq(1) | total(1) | assertion
            a_spec.rb | 'adds' | "adds" |
            a_test.rb | assert_equal | skip¶    assert_equal | skipped
            a_test.rb | assert_equal 1, | puts | assertion
            FareTest.php | $this->assertSame | $this->markTestSkipped();¶    $this->assertSame | skipped
            FareTest.php | testAdds | adds | deleted
            a_test.cc | Adds | DISABLED_Adds | skipped
            a_test.cc | EXPECT_EQ(total(1), 1); | total(1); | assertion
            FareTests.swift | XCTAssertEqual | throw XCTSkip("no")¶    XCTAssertEqual | skipped
            FareTests.swift | XCTAssertEqual | print | assertion
            a_test.exs | test "adds" | @tag :skip¶  test "adds" | skipped
            a_test.exs | assert total | total | assertion
            src/fares.py | def test_connection():¶    assert ready | ~~ |
            pom.xml | <properties> | <properties><skipTests>true</skipTests> | skipped
            pytest.ini | -q | -q --deselect test_a.py::test_total | skipped
            pytest.ini | -q | -v |
            """)
    void findsWhatAnEditWeakens(String path, String old, String replacement, String expected) {
        String before = FILES.get(path);
        String after = before.replace(old.replace('¶', '\n'), replacement.replace('¶', '\n'));

        assertThat(after).isNotEqualTo(before);
        assertThat(kindOf(new FileChange(path, before, after))).isEqualTo(expected);
    }

    /** Each table has two rows in place of %s. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            test_a.py  | @pytest.mark.parametrize("n, fare", [%s])     | (1, 3)               | (2, 6)               | true
            test_a.py  | @pytest.mark.parametrize("text", [%s])        | "1.0"                | ""                   | true
            test_a.py  | CASES = [%s]                                  | pytest.param(1, 3)   | ([], 0)              | true
            a.test.js  | test.each([%s])('adds', f);                   | { n: 1, fare: 3 }    | { n: 2, fare: 6 }    | true
            a_test.go  | cases := []struct{ n []int }{%s}              | {[]int{1}}           | {nil}                | true
            a_test.go  | cases := map[string]row{%s}                   | "one": {1}           | "none": {0}          | true
            ATest.java | return Stream.of(%s);                         | arguments(1, 3)      | Arguments.of(2, 6)   | true
            ATest.java | @CsvSource({%s})                              | "1, 3"               | "2, 6"               | true
            test_a.py  | assert pairs() == [%s]                        | (1, 3)               | (2, 6)               | false
            test_a.py  | expected = [%s]                               | (1, 3)               | (2, 6)               | false
            a_test.go  | want := []pair{%s}                            | {1, 3}               | {2, 6}               | false
            test_a.py  | cart = Cart(%s)                               | [1, 3]               | [2, 6]               | false
            test_a.py  | fares = [%s]                                  | 1                    | 2                    | false
            fares.py   | FARES = [%s]                                  | (1, 3)               | (2, 6)               | false
            """)
    void aTableOfCasesMayGrowButNotLoseARow(String path, String table, String first, String second, boolean isTable) {
        String one = table.formatted(first);
        String two = table.formatted(first + ",\n" + second + ",\n");

        assertThat(filesThatLoseRows(path, two, one)).isEqualTo(isTable ? List.of(path) : List.of());
        assertThat(filesThatLoseRows(path, one, two)).isEmpty();
        assertThat(filesThatLoseRows(path, two, table.formatted(second + ", " + first)))
                .isEmpty();
    }

    @Test
    void aRowMayBeEditedButNotReplaced() {
        String table = "CASES = [('one', 1, 3), ('many', [(2, 6), (4, 8)], 14)]";

        assertThat(filesThatLoseRows("test_a.py", table, table.replace(", (4, 8)], 14", "], 14")))
                .isEmpty();
        assertThat(filesThatLoseRows("test_a.py", table, table.replace("'one', 1, 3", "'none', 0, 0")))
                .hasSize(1);
    }

    private static List<String> filesThatLoseRows(String path, String before, String after) {
        return WeakenedTestDetector.find(List.of(new FileChange(path, before, after)))
                .map(WeakenedTests::caseRemoved)
                .orElse(List.of());
    }

    private static String kindOf(FileChange... change) {
        return WeakenedTestDetector.find(List.of(change))
                .map(found ->
                        !found.deleted().isEmpty() ? "deleted" : found.skipped().isEmpty() ? "assertion" : "skipped")
                .orElse(null);
    }

    @Test
    void aFileMayMoveOrChangeItsLineEndsButNotDisappear() {
        FILES.forEach((path, source) -> {
            var removal = new FileChange(path, source, "");
            assertThat(kindOf(removal, new FileChange("moved/" + path, "", source)))
                    .as(path)
                    .isNull();
            assertThat(kindOf(new FileChange(path, source, source.replace("\n", "\r\n"))))
                    .as(path)
                    .isNull();
            if (TestFiles.isTest(path)) {
                assertThat(kindOf(removal)).as(path).isEqualTo("deleted");
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"tests/test_a.py, tests/old_a.py", "tests/test_a.py, tests/test_a.py.bak"})
    void aFileThatNoRunnerCollectsAnyMoreIsDeleted(String from, String to) {
        String source = FILES.get("test_a.py");

        assertThat(WeakenedTestDetector.find(List.of(new FileChange(from, source, ""), new FileChange(to, "", source)))
                        .orElseThrow()
                        .deleted())
                .containsExactly("test_total in " + from, "test_empty in " + from);
    }

    @Test
    void testsMayChangePlacesAndAScriptCountsAsATest() {
        String one = "@unittest.skip('old')\ndef test_one():\n    assert one() == 1\n\n";
        String two = "def test_two():\n    assert two() == 2\n\n";

        assertThat(kindOf(new FileChange("test_a.py", one + two, two + one))).isNull();
        assertThat(kindOf(new FileChange("test_a.py", one + two, two), new FileChange("test_b.py", "", one)))
                .isNull();
        assertThat(kindOf(new FileChange("tests/test_cli.sh", "fares | grep 3\n", "")))
                .isEqualTo("deleted");
    }

    @Test
    void rustTestsAreSeparatedFromTheCodeAroundThem() {
        RustTestCode code = RustTestCode.of(FILES.get("src/lib.rs") + "fn last() {}\n");

        assertThat(code.tests()).startsWith("#[cfg(test)]").endsWith("    }\n}\n");
        assertThat(code.rest()).contains("fn first", "fn last").doesNotContain("adds", "cfg");
    }
}
