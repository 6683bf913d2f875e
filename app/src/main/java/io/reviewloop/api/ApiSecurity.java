package io.reviewloop.api;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.loop.ApiToken;
import io.reviewloop.model.Problem;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** The API and MCP need the bearer token, except for the health check and the API's description. */
@Configuration(proxyBeanMethods = false)
class ApiSecurity {
    @Bean
    @org.springframework.core.annotation.Order(0)
    SecurityFilterChain api(
            HttpSecurity http,
            ApiToken token,
            @Qualifier("handlerExceptionResolver") HandlerExceptionResolver problems) {
        var refusal = new Problem(
                Problem.Kind.UNAUTHENTICATED,
                "The API token is missing or wrong. Send `Authorization: Bearer TOKEN`, with the token from %s."
                        .formatted(token.whereToFind()));
        return http.securityMatcher("/api/**", "/mcp", "/actuator/**", "/v3/**")
                // No cookie counts here, so another site has no request to forge.
                .csrf(csrf -> csrf.disable())
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .logout(logout -> logout.disable())
                .authorizeHttpRequests(requests -> requests.dispatcherTypeMatchers(DispatcherType.ERROR)
                        .permitAll()
                        .requestMatchers("/actuator/health", "/v3/api-docs")
                        .permitAll()
                        .anyRequest()
                        .access((authentication, call) -> new AuthorizationDecision(bears(call.getRequest(), token))))
                .exceptionHandling(failures -> failures.authenticationEntryPoint((request, response, e) -> {
                    response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
                    problems.resolveException(request, response, null, refusal);
                }))
                .build();
    }

    private static boolean bears(HttpServletRequest request, ApiToken token) {
        String scheme = "Bearer ";
        String authorization = requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), "");
        return authorization.regionMatches(true, 0, scheme, 0, scheme.length())
                && token.is(authorization.substring(scheme.length()));
    }
}
