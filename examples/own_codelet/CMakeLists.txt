cmake_minimum_required(VERSION 3.25)
project(OwnCodelet LANGUAGES CXX)

find_package(Vlasta 0.1 REQUIRED)

add_executable(own_codelet own_codelet.cpp)
target_link_libraries(own_codelet PRIVATE Vlasta::runtime Vlasta::codelets)
