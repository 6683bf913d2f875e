package io.reviewloop.api;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.access.Accounts;
import io.reviewloop.access.Checkpoint;
import io.reviewloop.access.Requester;
import io.reviewloop.facade.ApiToken;
import io.reviewloop.ledger.DatabaseOutage;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Problem;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** The API and MCP need a bearer token, except for the health checks and the API's description. */
@Configuration(proxyBeanMethods = false)
class ApiSecurity {
    private static final String SCHEME = "Bearer ";

    private final ApiToken token;
    private final Accounts accounts;

    ApiSecurity(ApiToken token, Accounts accounts) {
        this.token = token;
        this.accounts = accounts;
    }

    @Bean
    @Order(0)
    SecurityFilterChain api(
            HttpSecurity http, @Qualifier("handlerExceptionResolver") HandlerExceptionResolver problems) {
        var unknown = new Problem(
                Problem.Kind.UNAUTHENTICATED,
                "The API token is missing or wrong, or was revoked. Send `Authorization: Bearer TOKEN`, with one from the dashboard's Tokens page, or the token from %s."
                        .formatted(token.whereToFind()));
        return http.securityMatcher("/api/**", "/mcp", "/actuator/**", "/v3/**")
                // No cookie counts here, so another site has no request to forge.
                .csrf(csrf -> csrf.disable())
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .logout(logout -> logout.disable())
                .authorizeHttpRequests(requests -> requests.dispatcherTypeMatchers(DispatcherType.ERROR)
                        .permitAll()
                        .requestMatchers("/actuator/health/**", "/v3/api-docs")
                        .permitAll()
                        .requestMatchers("/api/**", "/mcp")
                        .access(Checkpoint.admitting(this::bearer))
                        // The metrics name owners, and count loops that a person may not see.
                        .anyRequest()
                        .access(Checkpoint.admitting(this::operator)))
                .exceptionHandling(failures -> failures.authenticationEntryPoint((request, response, e) -> {
                    response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
                    problems.resolveException(
                            request,
                            response,
                            null,
                            e instanceof Checkpoint.Refused refused ? refused.problem() : unknown);
                }))
                .build();
    }

    private Optional<Requester> bearer(HttpServletRequest request) {
        String authorization = requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), "");
        if (!authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return Optional.empty();
        }
        String offered = authorization.substring(SCHEME.length());
        return token.is(offered) ? Optional.of(Requester.OPERATOR) : ofNamedToken(offered);
    }

    /** This runs ahead of the routes, where {@link Problems} gets to see only a {@link Problem}. */
    private Optional<Requester> ofNamedToken(String offered) {
        try {
            return accounts.ofToken(offered);
        } catch (RuntimeException e) {
            throw DatabaseOutage.explains(e) ? new Problem(Problem.Kind.UNAVAILABLE, DatabaseOutage.MESSAGE) : e;
        }
    }

    private Optional<Requester> operator(HttpServletRequest request) {
        Optional<Requester> bearer = bearer(request);
        bearer.ifPresent(who ->
                who.requireOperator(request.getMethod().matches("GET|HEAD") ? Permission.READ : Permission.WRITE));
        return bearer;
    }
}
