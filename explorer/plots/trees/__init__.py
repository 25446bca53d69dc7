"""Pictures of trees and networks, and their layouts."""
