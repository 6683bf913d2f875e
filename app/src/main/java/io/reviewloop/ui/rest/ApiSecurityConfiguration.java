package io.reviewloop.ui.rest;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.access.Authenticator;
import io.reviewloop.access.OperatorToken;
import io.reviewloop.access.Requester;
import io.reviewloop.access.RequesterInterceptor;
import io.reviewloop.github.Permission;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.database.DatabaseOutage;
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

/** Requires a bearer token for the API and MCP, except for the health checks and the OpenAPI document. */
@Configuration(proxyBeanMethods = false)
record ApiSecurityConfiguration(OperatorToken token, Authenticator authenticator) {
    private static final String SCHEME = "Bearer ";

    @Bean
    @Order(0)
    SecurityFilterChain api(
            HttpSecurity http, @Qualifier("handlerExceptionResolver") HandlerExceptionResolver exceptionResolver) {
        var invalidToken = new Problem(
                Problem.Kind.UNAUTHENTICATED,
                "The API token is missing or wrong, or was revoked. Send `Authorization: Bearer TOKEN`, with one from the dashboard's Tokens page, or the token from %s."
                        .formatted(token.whereToFind()));
        return http.securityMatcher("/api/**", "/mcp", "/actuator/**", "/v3/**")
                // Cookies do not authenticate these requests, so cross-site request forgery is not possible.
                .csrf(csrf -> csrf.disable())
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .logout(logout -> logout.disable())
                .authorizeHttpRequests(requests -> requests.dispatcherTypeMatchers(DispatcherType.ERROR)
                        .permitAll()
                        .requestMatchers("/actuator/health/**", "/v3/api-docs")
                        .permitAll()
                        .requestMatchers("/api/**", "/mcp")
                        .access(RequesterInterceptor.authorizeWith(this::bearerRequester))
                        // Metrics name repository owners, and count loops that a person may not see.
                        .anyRequest()
                        .access(RequesterInterceptor.authorizeWith(this::authenticateOperator)))
                .exceptionHandling(failures -> failures.authenticationEntryPoint((request, response, e) -> {
                    response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
                    Problem problem = e.getCause() instanceof Problem cause ? cause : invalidToken;
                    exceptionResolver.resolveException(request, response, null, problem);
                }))
                .build();
    }

    private Optional<Requester> bearerRequester(HttpServletRequest request) {
        String authorization = requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), "");
        if (!authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return Optional.empty();
        }
        String secret = authorization.substring(SCHEME.length());
        return token.matches(secret) ? Optional.of(Requester.OPERATOR) : authenticateNamedToken(secret);
    }

    /** Only a {@link Problem} gets from a security filter to {@link ApiExceptionHandler}, so an outage becomes one. */
    private Optional<Requester> authenticateNamedToken(String secret) {
        try {
            return authenticator.authenticateToken(secret);
        } catch (RuntimeException e) {
            throw DatabaseOutage.isCauseOf(e) ? Problem.unavailable(DatabaseOutage.MESSAGE) : e;
        }
    }

    private Optional<Requester> authenticateOperator(HttpServletRequest request) {
        Optional<Requester> bearerRequester = bearerRequester(request);
        bearerRequester.ifPresent(requester -> requester.requireOperator(
                request.getMethod().matches("GET|HEAD") ? Permission.READ : Permission.WRITE));
        return bearerRequester;
    }
}
