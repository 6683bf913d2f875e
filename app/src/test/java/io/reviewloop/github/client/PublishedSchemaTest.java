package io.reviewloop.github.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import graphql.ParseAndValidate;
import graphql.parser.Parser;
import graphql.schema.GraphQLEnumType;
import graphql.schema.GraphQLFieldDefinition;
import graphql.schema.GraphQLFieldsContainer;
import graphql.schema.GraphQLInputObjectType;
import graphql.schema.GraphQLNamedType;
import graphql.schema.GraphQLSchema;
import graphql.schema.GraphQLTypeUtil;
import graphql.schema.idl.SchemaParser;
import graphql.schema.idl.UnExecutableSchemaGenerator;
import io.reviewloop.live.SetUpMutation;
import io.reviewloop.platform.messages.BundledResources;
import io.reviewloop.review.Reviewers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** Validates ReviewLoop's GraphQL documents and the sandbox's schema against the schema that GitHub publishes. */
class PublishedSchemaTest {
    private static final Path FILE =
            Path.of("../target/github-schema/node_modules/@octokit/graphql-schema/schema.graphql");

    private static GraphQLSchema published;

    @BeforeAll
    static void load() throws IOException {
        assumeTrue(
                Files.exists(FILE) || System.getenv("CI") != null,
                "GitHub's schema is not installed. .ci/run installs it, with npm.");
        // The schema deprecates some fields that their interface does not deprecate, which the specification now
        // forbids. The deprecations are therefore removed.
        published = schema(
                Files.readString(FILE).replaceAll("@deprecated\\(\\s*reason: \"(?:[^\"\\\\]|\\\\.)*+\"\\s*\\)", ""));
    }

    private static GraphQLSchema schema(String definitions) {
        return UnExecutableSchemaGenerator.makeUnExecutableSchema(new SchemaParser().parse(definitions));
    }

    static Stream<String> documents() throws IOException {
        return Stream.of(new PathMatchingResourcePatternResolver()
                        .getResources("classpath:graphql-documents/**/*.graphql"))
                .map(file -> file.getDescription().replaceAll(".*graphql-documents/|\\.graphql.*", ""))
                .filter(name -> !name.startsWith("fragments/"));
    }

    @ParameterizedTest
    @MethodSource("documents")
    void eachDocumentIsValidWithAndWithoutTheReviewersFields(String name) {
        assertThat(ParseAndValidate.validate(
                        published,
                        Parser.parse(GraphQlDocumentLoader.load(
                                name, Reviewers.DEFAULT.schemaFields().orElseThrow()))))
                .isEmpty();
        assertThat(ParseAndValidate.validate(published, Parser.parse(GraphQlDocumentLoader.load(name, null))))
                .isEmpty();
    }

    @Test
    void theQueryForPermissionsIsValid() {
        assertThat(ParseAndValidate.validate(published, Parser.parse(GitHubDirectory.query(2))))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void eachMutationThatSetsUpALiveTestIsValid(SetUpMutation mutation) {
        assertThat(ParseAndValidate.validate(published, Parser.parse(mutation.document())))
                .isEmpty();
    }

    @Test
    void theSandboxHasNothingThatGitHubLacks() {
        Set<String> sandbox = members(
                schema(BundledResources.read("sandbox.graphqls") + BundledResources.read("sandbox-copilot.graphqls")));

        sandbox.removeAll(members(published));

        assertThat(sandbox).isEmpty();
    }

    /** Returns every field, argument and enum value, with its type. */
    private static Set<String> members(GraphQLSchema schema) {
        Set<String> members = new TreeSet<>();
        for (GraphQLNamedType type : schema.getAllTypesAsList()) {
            if (type instanceof GraphQLFieldsContainer object) {
                for (GraphQLFieldDefinition field : object.getFieldDefinitions()) {
                    String name = type.getName() + "." + field.getName();
                    members.add(name + ": " + GraphQLTypeUtil.simplePrint(field.getType()));
                    field.getArguments()
                            .forEach(argument -> members.add(name + "(" + argument.getName() + "): "
                                    + GraphQLTypeUtil.simplePrint(argument.getType())));
                }
            } else if (type instanceof GraphQLInputObjectType input) {
                input.getFields()
                        .forEach(field -> members.add(type.getName() + "." + field.getName() + ": "
                                + GraphQLTypeUtil.simplePrint(field.getType())));
            } else if (type instanceof GraphQLEnumType choice) {
                choice.getValues().forEach(value -> members.add(type.getName() + "." + value.getName()));
            }
        }
        return members;
    }
}
