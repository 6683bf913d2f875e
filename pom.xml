<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>

  <groupId>io.reviewloop</groupId>
  <artifactId>reviewloop-parent</artifactId>
  <version>${revision}</version>
  <packaging>pom</packaging>
  <name>ReviewLoop parent</name>
  <description>Drives a pull request through Copilot review rounds, to a proof or a hand-off.</description>

  <licenses>
    <license>
      <name>MIT</name>
    </license>
  </licenses>

  <modules>
    <module>sandbox</module>
    <module>app/dependencies</module>
    <module>app</module>
    <module>app/lint</module>
  </modules>

  <properties>
    <!-- .ci/release replaces this with the version in the tag. -->
    <revision>0.1.0</revision>
    <java.version>17</java.version>
    <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
    <!-- Tests are short-lived, so the optimising compiler costs more than it gives. Without it the code cache is too small. -->
    <test.jvm>-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m -XX:+UseSerialGC -Xms1g -Xmn500m -XX:MaxTenuringThreshold=2 -XX:MetaspaceSize=256m ${test.jvm.class-loading} ${test.jvm.threads} ${test.jvm.network}</test.jvm>
    <!-- The default table of names is too small for this many classes, and allowing a security manager adds a check to each look-up. -->
    <test.jvm.class-loading>-XX:+UnlockExperimentalVMOptions -XX:SymbolTableSize=524288 -Djava.security.manager=disallow</test.jvm.class-loading>
    <!-- With two cores and no such setting, Java starts a thread for each HTTP response. -->
    <test.jvm.threads>-Djava.util.concurrent.ForkJoinPool.common.parallelism=16</test.jvm.threads>
    <!-- Otherwise each response of the sandbox waits 40 ms. The JDK reads this once, at the first HTTP server of a JVM. -->
    <test.jvm.network>-Dsun.net.httpserver.nodelay=true</test.jvm.network>
  </properties>

  <dependencies>
    <!-- Nullness annotations, checked by NullAway. -->
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <palantirJavaFormat>
              <version>2.103.0</version>
            </palantirJavaFormat>
          </java>
        </configuration>
        <executions>
          <execution>
            <!-- Before the tests, while the lint module keeps the other core busy. -->
            <phase>pre-integration-test</phase>
            <goals>
              <goal>check</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
