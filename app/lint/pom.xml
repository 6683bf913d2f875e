<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.reviewloop</groupId>
    <artifactId>dependencies</artifactId>
    <version>0.1.0</version>
    <relativePath>../dependencies/pom.xml</relativePath>
  </parent>

  <!--
    Error Prone makes compiling six times slower, and uses one core. So the other modules compile without it, and this
    one compiles their sources again while their tests run. .mvn/maven.config builds two modules at once.
  -->
  <artifactId>lint</artifactId>
  <packaging>pom</packaging>
  <name>ReviewLoop lint</name>
  <description>Checks all sources with Error Prone and NullAway.</description>

  <properties>
    <!-- 2.43 and later need Java 21 to run. -->
    <error-prone.version>2.42.0</error-prone.version>
    <error-prone>-Xplugin:ErrorProne -XepOpt:NullAway:OnlyNullMarked=true</error-prone>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <showWarnings>true</showWarnings>
          <annotationProcessorPaths>
            <path>
              <groupId>com.google.errorprone</groupId>
              <artifactId>error_prone_core</artifactId>
              <version>${error-prone.version}</version>
            </path>
            <path>
              <groupId>com.uber.nullaway</groupId>
              <artifactId>nullaway</artifactId>
              <version>0.14.4</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
        <executions>
          <execution>
            <id>main</id>
            <phase>verify</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/../src/main/java</root>
                <root>${project.basedir}/../../sandbox/src/main/java</root>
              </compileSourceRoots>
              <compilerArgs>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>${error-prone} -Xep:NullAway:ERROR</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>tests</id>
            <phase>verify</phase>
            <goals>
              <goal>testCompile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/../src/test/java</root>
                <root>${project.basedir}/../../sandbox/src/test/java</root>
              </compileSourceRoots>
              <compilerArgs>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>${error-prone} -Xep:NullAway:OFF</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
