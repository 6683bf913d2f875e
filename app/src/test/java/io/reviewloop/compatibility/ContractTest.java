package io.reviewloop.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Tests the comparison with which {@code UpgradeTest} checks the API against every release's OpenAPI document. */
class ContractTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /paths/~1api~1v1~1guard                        | get      |                        | Gone: GET /api/v1/guard
            /paths/~1api~1v1~1loops/post/responses         | 201      |                        | Gone: POST /api/v1/loops 201
            /paths/~1api~1v1~1loops/get/parameters/0       | name     | "status"               | Gone: GET /api/v1/loops query state
            /paths/~1api~1v1~1loops/get/parameters/0       | required | true                   | New: GET /api/v1/loops query state is required
            /paths/~1api~1v1~1tasks~1claim/post/requestBody | required | true                  | New: POST /api/v1/tasks/claim body is required
            /components/schemas/Proof/properties           | headOid  |                        | Gone: GET /api/v1/loops 200 application/json .items[] .proof .headOid
            /components/schemas/LoopView/properties/round  | type     | "string"               | Gone: GET /api/v1/loops/{} 200 application/json .round is integer
            /components/schemas/NewLoop/properties         | follow   |                        | Gone: POST /api/v1/loops body application/json .follow
            /components/schemas/NewLoop/properties/mode    | enum     | ["AUTO", "APPROVE"]    | Gone: POST /api/v1/loops body application/json .mode may be "DRY_RUN"
            /components/schemas/NewLoop                    | required | ["pullRequest", "mode"] | New: POST /api/v1/loops body application/json .mode is required
            """)
    void aBreakingChangeIsNamed(String place, String member, String value, String expectedChange) {
        assertThat(breakingChanges(place, member, value)).contains(expectedChange);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /paths                                  | /api/v1/new | {"post": {"requestBody": {"required": true}}}
            /components/schemas/LoopView/properties | owner       | {"type": "string"}
            /components/schemas/NewLoop/properties  | limits      | {"type": "object", "required": ["rounds"]}
            /components/schemas/NewLoop             | required    | []
            """)
    void anAdditionBreaksNothing(String place, String member, String value) {
        assertThat(breakingChanges(place, member, value)).isEmpty();
    }

    /** Sets a member of a released document, or removes it if the value is null, and returns the breaking changes. */
    private static List<String> breakingChanges(String place, String member, String value) {
        JsonNode released =
                JsonMapper.shared().readTree(ReleaseFixture.named("version-14").openApi());
        JsonNode changed = released.deepCopy();
        var parent = (ObjectNode) changed.at(place);
        if (value == null) {
            parent.remove(member);
        } else {
            parent.set(member, JsonMapper.shared().readTree(value));
        }
        return new OpenApiContract(changed).breakingChangesSince(new OpenApiContract(released));
    }
}
