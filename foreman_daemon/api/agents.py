"""The routes of the crew."""

from fastapi import APIRouter

router = APIRouter()
