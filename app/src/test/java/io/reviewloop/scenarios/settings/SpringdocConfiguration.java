package io.reviewloop.scenarios.settings;

import io.reviewloop.access.Requester;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import org.springdoc.core.configuration.SpringDocConfiguration;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springdoc.core.properties.SpringDocConfigProperties;
import org.springdoc.core.utils.SpringDocUtils;
import org.springdoc.webmvc.core.configuration.SpringDocWebMvcConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Bean;

/** Adds springdoc to the service, with what all operations share: authentication and the error response. */
@ImportAutoConfiguration({
    SpringDocConfiguration.class,
    SpringDocConfigProperties.class,
    SpringDocWebMvcConfiguration.class
})
class SpringdocConfiguration {
    static {
        // RequesterInterceptor supplies this parameter, so it is not part of the API.
        SpringDocUtils.getConfig().addRequestWrapperToIgnore(Requester.class);
    }

    @Bean
    OpenApiCustomizer commonParts() {
        return api -> {
            api.info(new Info().title("ReviewLoop").version("v1"));
            api.schemaRequirement(
                    "bearer",
                    new SecurityScheme().type(SecurityScheme.Type.HTTP).scheme("bearer"));
            api.addSecurityItem(new SecurityRequirement().addList("bearer"));
            api.schema(
                    "Problem",
                    new ObjectSchema()
                            .addProperty("status", new IntegerSchema())
                            .addProperty("title", new StringSchema())
                            .addProperty("detail", new StringSchema()));
            var body = new MediaType().schema(new Schema<>().$ref("Problem"));
            var problem = new ApiResponse()
                    .description("An RFC 9457 problem, whose detail names the cause and the remedy")
                    .content(new Content().addMediaType("application/problem+json", body));
            api.getPaths().values().stream()
                    .flatMap(path -> path.readOperations().stream())
                    .forEach(call -> call.getResponses().addApiResponse("default", problem));
        };
    }
}
